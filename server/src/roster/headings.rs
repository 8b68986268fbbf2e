//! The words by which a header or a title is told from a person's name.

/// What a column holds, by its header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Header {
    /// Whole names, beyond doubt.
    FullName,
    /// Whole names, or last names if another column has the first.
    Name,
    FirstName,
    LastName,
}

#[rustfmt::skip]
const HEADERS: [(Header, &[&str]); 4] = [
    (Header::FullName, &[
        "fullname", "studentname", "studentnames", "studentsname", "pupilname", "pupilsname", "learnername",
        "displayname", "nameofstudent", "nombrecompleto", "nomcomplet", "姓名", "氏名",
    ]),
    (Header::Name, &[
        "name", "names", "student", "students", "pupil", "pupils", "learner", "learners", "participant",
        "participants", "nom", "élève", "élèves", "nombre", "alumno", "alumnos", "estudiante", "nome",
        "aluno", "naam", "leerling", "navn", "namn", "elev", "schüler", "schülerin", "фио", "名前",
    ]),
    (Header::FirstName, &[
        "first", "firstname", "givenname", "forename", "preferredname", "vorname", "prénom", "voornaam",
    ]),
    (Header::LastName, &[
        "last", "lastname", "familyname", "surname", "nachname", "apellido", "apellidos", "cognome",
        "achternaam", "sobrenome",
    ]),
];

/// None of these is a usual surname, as `List` and `Form` are.
#[rustfmt::skip]
const TITLE_WORDS: [&str; 24] = [
    "class", "classlist", "roster", "register", "students", "pupils", "names", "period", "year", "grade",
    "semester", "term", "course", "group", "section", "export", "exported", "generated", "report",
    "total", "klasse", "klassenliste", "classe", "clase",
];

/// A header's letters and digits in lower case, so that `Full_Name:` is `full name`.
pub fn header_key(cell: &str) -> String {
    cell.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

pub fn header(cell: &str) -> Option<Header> {
    let key = header_key(cell);
    HEADERS.iter().find(|(_, keys)| keys.contains(&&*key)).map(|(header, _)| *header)
}

/// Whether `line` has a word of a title, such as `Class`, or ends with a colon.
pub fn is_title(line: &str) -> bool {
    let is_title_word = |word| TITLE_WORDS.contains(&&*header_key(word));
    let is_page_number = line.to_lowercase().starts_with("page ") && has_number(line);
    // Canvas puts this row under its header.
    let is_points = header_key(line) == "pointspossible";
    is_page_number
        || is_points
        || line.ends_with(':')
        || line.starts_with("# ")
        || line.split_whitespace().any(is_title_word)
}

/// Whether some word of `line` starts with a digit, as in `Maths 7B`.
pub fn has_number(line: &str) -> bool {
    line.split_whitespace().any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}
