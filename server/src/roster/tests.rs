use hanoi_server::TokenLine;

use super::class_list::read;
use super::enrol::enrol;
use super::links::PageUrl;

const CLASS: [&str; 3] = ["Ana García", "Ben O'Neil", "王 伟"];

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

#[track_caller]
fn names(text: &str, columns: &[&str]) -> Vec<String> {
    read(text, &strings(columns)).unwrap_or_else(|error| panic!("{text:?}: {error}")).names
}

#[track_caller]
fn assert_refused(text: &str, columns: &[&str], words: &str) {
    let message = read(text, &strings(columns)).err().expect(text).to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    for text in [
        "Ana García\nBen O'Neil\n王 伟",
        "\r  Ana\u{a0} García \r\rBen O'Neil\r\u{200e}王\u{3000}伟\r",
        "```csv\nAna García\nBen O'Neil\n王 伟\n```",
        "Name:,8C Maths\nNo,Student Name\n1,Ana García\n2,Ben O'Neil\n3,王 伟",
        "Class 8C\nName\nAna García\nBen O'Neil\n\nClass 8D\nName\n王 伟\nPage 2 of 2",
        "Student,ID\n  Points Possible,\nAna García,1\nPage 1 of 2\nBen O'Neil,2\n王 伟,3",
        "Class 7B\nAna García\nBen O'Neil\n王 伟\nTotal: 3\n",
        "Maths 7B\n\n- Ana García\n- Ben O'Neil\n- 王 伟\n",
        "Mrs Long's lot\nNAME\n1. Ana García\n2) Ben O'Neil\n3. 王 伟\n",
        "Name,,\nAna García,,\n,,\n\"Ben O'Neil\",\"\",\"\"\n王 伟,,\n",
        "Id,Student name,Parent name\n1,Ana García,x\n2,Ben O'Neil,y\n3,王 伟,z\n",
        "sep=;\nClass 7B, room 4;\n;\nNr;Name\n1;Ana García\n2;Ben O'Neil\nNr;Name\n3;王 伟\nTotal;\n",
        "Students\nfull_name\tnote\nAna García\t\"two\nlines, too\"\nBen O'Neil\n王 伟\t\n",
        "Name, Email\nAna García, a@x.org\nBen O'Neil, b@x.org\n王 伟, w@x.org\n",
    ] {
        assert_eq!(names(text, &[]), CLASS, "{text:?}");
    }
}

#[test]
fn any_printable_line_is_a_name() {
    let odd = [
        "=SUM(A1,B1)",
        "<b>x</b>",
        "\"Buzz\" Aldrin",
        "García, Ana",
        "#1",
        "a;b",
        "Anna List",
        "R2-D2",
    ];
    assert_eq!(names(&odd.join("\n"), &[]), odd);
    assert_eq!(names("García, Ana\nO'Neil, Ben", &[]), ["García, Ana", "O'Neil, Ben"]);
    assert_eq!(names("Group 1\nGroup 2\nGroup 3", &[]), ["Group 1", "Group 2", "Group 3"]);
    assert_eq!(names("Name,Year\n\"García, Ana \"\"Ani\"\"\",7", &[]), ["García, Ana \"Ani\""]);
}

#[test]
fn columns_are_chosen_and_joined_by_their_headers() {
    let text = "Last name;First name;Kind\nGarcía;Ana;Ani\n";
    assert_eq!(names(text, &["first name", "Last name"]), ["Ana García"]);
    assert_eq!(names(text, &["Kind"]), ["Ani"]);
    assert_eq!(names("Kind\nAni", &["kind"]), ["Ani"]);
    assert_refused(text, &[], "--column \"First name\" --column \"Last name\"");
    assert_refused(text, &["Child"], "are \"Last name\", \"First name\", \"Kind\"");
}

#[test]
fn what_is_unclear_is_refused_with_its_line() {
    assert_refused("Kind,Mutter\nAna,Eva\nBen,Ida", &[], "\"Kind\", \"Mutter\"; pass --column");
    assert_refused("Name;Vorname\nGarcía;Ana", &[], "--column \"Vorname\" --column \"Name\"");
    assert_refused("Maths 7B\nAna\nBen", &[], "line 1, \"Maths 7B\", may be a title");
    assert_refused("Name,Id\nAna,1\n\n\nana,2", &[], "lines 2 and 5 both");
    assert_refused("Garci\u{301}a\nGarcía", &[], "lines 1 and 2 both");
    assert_refused("Name,Id\nGarcía, Ana,1", &[], "line 2 has more cells");
    assert_refused("Name,Id\nAna,1\n,2", &[], "line 3 has no name");
    assert_refused("Name,Note\nAna,\"x\nBen,y", &[], "never closed");
    assert_refused("Ana\n\"Ben\nO'Neil\"", &[], "line 2 has a line break");
    assert_refused("Name\n\n", &[], "no names");
    assert_refused(
        &(0..5001).map(|n| format!("s{n}\n")).collect::<String>(),
        &[],
        "more than 5000",
    );
}

fn tokens(text: &str) -> Vec<(String, String, bool)> {
    let lines = TokenLine::read_all(text).unwrap().into_iter();
    lines.map(|line| (line.name, line.secret, line.admin)).collect()
}

#[test]
fn late_students_take_their_places_on_the_list_and_nothing_else_changes() {
    let first = enrol("# 7B\r\n", &strings(&CLASS[1..2]), Some("Ms Lee")).unwrap();
    let again = enrol(&first.tokens_text, &strings(&CLASS), None).unwrap();
    let (before, after) = (tokens(&first.tokens_text), tokens(&again.tokens_text));
    assert!(after.iter().map(|(name, ..)| name).eq(["Ms Lee"].iter().chain(&CLASS)));
    assert_eq!([&after[0], &after[2]], [&before[0], &before[1]]);
    assert!(again.tokens_text.starts_with("# 7B\n"));
    assert_eq!((first.added, again.added), (2, 2));

    let shouted = strings(&["ANA GARCÍA"]);
    assert_eq!(
        enrol(&again.tokens_text, &shouted, Some("ms lee")).unwrap().tokens_text,
        again.tokens_text
    );
}

#[test]
fn a_list_that_may_be_another_class_names_those_who_had_a_link_already() {
    let first = enrol("", &strings(&CLASS), None).unwrap();
    let notes =
        |names: &[&str]| enrol(&first.tokens_text, &strings(names), None).unwrap().notes.join("; ");
    assert_eq!(notes(&[&CLASS[..], &["Late"]].concat()), "");
    assert!(notes(&["Other", CLASS[1]]).contains("\"Ben O'Neil\" had a link already"));
    assert!(notes(&["García Ana"]).contains("3 students in the tokens file"));
}

#[test]
fn no_student_is_given_an_admins_link() {
    let refusal =
        |text, student, admin| enrol(text, &strings(&[student]), admin).err().unwrap().to_string();
    assert!(refusal("", "Teacher", None).contains("both an admin and on the class list"));
    assert!(
        refusal("head 0123456789abcdef admin", "head", Some("other")).contains("both an admin")
    );
    assert!(refusal("ana 0123456789abcdef", "ben", Some("Ana")).contains("is a student there"));
    assert!(refusal("", "a\x1b[2J", None).contains("is no name"));
}

#[test]
fn an_admin_whose_secret_was_left_out_gets_one() {
    let mended = tokens(&enrol("head admin\n", &strings(&["ana"]), None).unwrap().tokens_text);
    assert_eq!(
        (&*mended[0].0, mended[0].1.len(), mended[0].2, mended.len()),
        ("head", 26, true, 2)
    );
}

#[test]
fn a_link_is_the_url_and_the_secret() {
    let link = |url: &str| url.parse::<PageUrl>().ok().map(|url| url.link("a%b+c"));
    assert_eq!(link("https://school.example/").unwrap(), "https://school.example/#token=a%25b+c");
    assert_eq!(link("http://[::1]:50051").unwrap(), "http://[::1]:50051/#token=a%25b+c");
    for url in ["school.example:50051", "ftp://x", "http://x/#token=a", "http://x:port", "http://"]
    {
        assert_eq!(link(url), None, "{url}");
    }
}
