//! Reading the names on a class list, as a school system, a spreadsheet or a person has saved it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use hanoi_proto::limits::NAMES_PER_ASSIGNMENT;
use hanoi_puzzle::text::excerpt;
use hanoi_server::name_key;

use super::headings::{Header, has_number, header, header_key, is_title};

const SEPARATORS: [u8; 3] = [b'\t', b';', b','];
/// A header is looked for in this many rows at the top.
const TOP_ROWS: usize = 12;
/// Marks that come along with copied text, and are no part of a name.
const INVISIBLE: &str = "\u{ad}\u{61c}\u{200b}\u{200e}\u{200f}\u{202a}\u{202b}\u{202c}\u{202d}\u{202e}\u{2060}\u{2066}\u{2067}\u{2068}\u{2069}\u{feff}";

pub struct ClassList {
    pub names: Vec<String>,
    /// The lines that were passed over on a guess, for the teacher to check.
    pub notes: Vec<String>,
}

/// A row that is not empty.
struct Row {
    line: u64,
    cells: Vec<String>,
}

/// What stands in the place of a name.
struct Entry {
    line: u64,
    text: String,
}

/// `columns` are the headers of the columns that hold the names, if the user has given any.
pub fn read(text: &str, columns: &[String]) -> Result<ClassList> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Excel's line that names the separator, and Markdown's fences, are blanked, so lines keep their numbers.
    let is_markup = |line: &str| line.starts_with("```") || line.starts_with("sep=");
    let text: String =
        text.lines().flat_map(|line| [if is_markup(line) { "" } else { line }, "\n"]).collect();
    let text = text.as_str();
    let most_lines = 4 * NAMES_PER_ASSIGNMENT;
    ensure!(text.lines().count() <= most_lines, "it has more than {most_lines} lines");

    let mut notes = Vec::new();
    let mut entries = match table(text, columns)? {
        Some(rows) => from_table(&rows, columns, &mut notes)?,
        None => from_lines(text, columns, &mut notes)?,
    };
    drop_footer(&mut entries, &mut notes);
    ensure!(!entries.is_empty(), "it has no names");
    ensure!(entries.len() <= NAMES_PER_ASSIGNMENT, "it has more than {NAMES_PER_ASSIGNMENT} names");
    let mut lines = HashMap::new();
    for Entry { line, text } in &entries {
        if let Some(earlier) = lines.insert(name_key(text), line) {
            let name = excerpt(text);
            bail!(
                "lines {earlier} and {line} both have \"{name}\"; add something to tell the two apart"
            );
        }
    }
    Ok(ClassList { names: entries.into_iter().map(|entry| entry.text).collect(), notes })
}

/// `text` with single spaces between its words, and no invisible marks.
pub fn tidy(text: &str) -> String {
    let visible = text.replace(|c| INVISIBLE.contains(c), "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.trim().is_empty())
    }

    /// `García, Ana` and `Martin King, Jr.` are one name each.
    fn has_columns(&self, separator: u8) -> bool {
        let is_plain = |cell: &str| !cell.contains(|c: char| c == '@' || c.is_ascii_digit());
        match &self.cells[..] {
            [last, first]
                if separator == b','
                    && first.starts_with(' ')
                    && is_plain(last)
                    && is_plain(first) =>
            {
                false
            }
            _ => self.filled().count() > 1,
        }
    }

    /// `Name:,8C Maths` is a line of a title.
    fn is_header(&self, columns: &[String]) -> bool {
        let is_caption = matches!(self.filled().collect::<Vec<_>>()[..], [key, value] if key.trim_end().ends_with(':') && !value.trim_end().ends_with(':'));
        !is_caption && self.filled().any(|cell| is_header(cell, columns))
    }
}

fn is_header(cell: &str, columns: &[String]) -> bool {
    header(cell).is_some() || columns.iter().any(|column| is_same_header(column, cell))
}

fn is_same_header(one: &str, other: &str) -> bool {
    let key = header_key(one);
    one.trim() == other.trim() || !key.is_empty() && key == header_key(other)
}

fn rows(text: &str, separator: u8) -> Result<Vec<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    while reader.read_record(&mut record)? {
        // A record's position is where the one before it ended, which is above any empty lines.
        let start = record.position().context("a row has no position")?;
        let empty_lines =
            text.bytes().skip(start.byte() as usize).take_while(|byte| *byte == b'\n').count();
        rows.push(Row {
            line: start.line() + empty_lines as u64,
            cells: record.iter().map(Into::into).collect(),
        });
    }
    rows.retain(|row| row.filled().count() > 0);
    Ok(rows)
}

/// The rows from the header on, unless the list has a name on each line.
fn table(text: &str, columns: &[String]) -> Result<Option<Vec<Row>>> {
    let mut tables = Vec::new();
    for separator in SEPARATORS {
        let mut rows = rows(text, separator)?;
        let is_known = |row: &Row| row.filled().count() > 1 && row.is_header(columns);
        let known = rows.iter().take(TOP_ROWS).position(is_known);
        let wide = rows.iter().filter(|row| row.has_columns(separator)).count();
        let first_wide = rows.iter().position(|row| row.has_columns(separator));
        if let Some(start) = known.or(first_wide.filter(|_| 2 * wide > rows.len())) {
            tables.push(((known.is_none(), usize::MAX - wide), rows.split_off(start)));
        }
    }
    let rows = tables.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, rows)| rows);
    // A quote that is never closed takes in the students below it.
    if text.matches('"').count() % 2 == 1
        && let Some(row) =
            rows.iter().flatten().find(|row| row.filled().any(|cell| cell.trim().contains('\n')))
    {
        bail!("a quote on or after line {} is never closed", row.line);
    }
    Ok(rows)
}

fn from_table(rows: &[Row], columns: &[String], notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let [headers, students @ ..] = rows else { return Ok(Vec::new()) };
    let chosen = name_columns(headers, columns)?;
    let mut entries = Vec::new();
    let is_alone = |row: &Row| row.filled().count() == 1;
    let most_have_more = 2 * students.iter().filter(|row| is_alone(row)).count() <= students.len();
    for row in students.iter().filter(|row| row.cells != headers.cells) {
        let line = row.line;
        ensure!(
            row.cells.iter().skip(headers.cells.len()).all(|cell| cell.trim().is_empty()),
            "line {line} has more cells than the header; put double quotes around a cell that holds the separator"
        );
        let parts: Vec<&str> =
            chosen.iter().filter_map(|at| row.cells.get(*at)).map(|cell| &**cell).collect();
        ensure!(
            !parts.iter().any(|part| part.trim().contains('\n')),
            "the name on line {line} has a line break"
        );
        match tidy(&parts.join(" ")) {
            text if is_alone(row) && most_have_more && is_title(&text) => {
                notes.push(passed_over(&Entry { line, text }, "title"))
            }
            text if is_alone(row) && most_have_more && !text.is_empty() => {
                notes.push(format!(
                    "took line {line}, \"{}\", as a name, though its other cells are empty",
                    excerpt(&text)
                ));
                entries.push(Entry { line, text });
            }
            text if !text.is_empty() => entries.push(Entry { line, text }),
            _ => ensure!(
                row.filled().any(|cell| is_title(cell)),
                "line {line} has no name; give it one, or delete it"
            ),
        }
    }
    Ok(entries)
}

/// The places of the columns that make up a name.
fn name_columns(headers: &Row, columns: &[String]) -> Result<Vec<usize>> {
    let places = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..headers.cells.len()).filter(|at| fits(&headers.cells[*at])).collect()
    };
    let listed: Vec<_> =
        headers.filled().take(30).map(|cell| format!("\"{}\"", excerpt(cell))).collect();
    let listed = format!("the headers on line {} are {}", headers.line, listed.join(", "));
    if !columns.is_empty() {
        let place = |column: &String| match places(&|cell| is_same_header(column, cell))[..] {
            [at] => Ok(at),
            [] => bail!("no column is \"{}\"; {listed}", excerpt(column)),
            _ => bail!(
                "several columns are \"{}\"; give one of them another header",
                excerpt(column)
            ),
        };
        return columns.iter().map(place).collect();
    }
    let [full, name, first, last] =
        [Header::FullName, Header::Name, Header::FirstName, Header::LastName]
            .map(|kind| places(&|cell| header(cell) == Some(kind)));
    let advice = match (&full[..], &name[..], &first[..], &last[..]) {
        ([at], ..) | ([], [at], [], []) | ([], [at], [_, ..], [_, ..]) => return Ok(vec![*at]),
        ([], [], [], []) => {
            "pass --column HEADER, after adding a row of headers if that line is a student"
                .to_owned()
        }
        ([], [], [first], [last]) | ([], [last], [first], []) | ([], [first], [], [last]) => {
            let [first, last] = [first, last].map(|at| excerpt(&headers.cells[*at]));
            format!("to join two, pass --column \"{first}\" --column \"{last}\"")
        }
        _ => "pass --column HEADER".to_owned(),
    };
    bail!("it is unclear which column has the names: {listed}; {advice}")
}

fn from_lines(text: &str, columns: &[String], notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let entries =
        (1..).zip(text.lines()).map(|(line, text)| Entry { line, text: tidy(&only_cell(text)) });
    let mut entries: Vec<_> = entries.filter(|entry| !entry.text.is_empty()).collect();
    let opens_quote =
        |entry: &&Entry| entry.text.starts_with('"') && entry.text.matches('"').count() % 2 == 1;
    if let Some(Entry { line, .. }) = entries.iter().find(opens_quote) {
        bail!("the name on line {line} has a line break, or a quote that is never closed");
    }
    let top = || entries.iter().take(TOP_ROWS);
    if let Some(column) =
        columns.iter().find(|column| !top().any(|top| is_same_header(column, &top.text)))
    {
        bail!("no column is \"{}\"; the list has one name on each line", excerpt(column));
    }
    // What stands above a header is a title, unless the word may be a student among others.
    let header_at = top().take(4).position(|entry| is_header(&entry.text, columns));
    let titles = header_at.map_or_else(|| count_titles(&entries), Ok)?;
    notes.extend(entries.drain(..titles).map(|title| passed_over(&title, "title")));
    if header_at.is_some() {
        // A list of several pages repeats its title and its header.
        let headers = Vec::from_iter(entries.iter().map(|entry| is_header(&entry.text, columns)));
        let mut is_above_header = headers.iter().skip(1).chain([&false]);
        let is_page_title =
            |entry: &mut Entry| is_above_header.next() == Some(&true) && is_title(&entry.text);
        notes.extend(
            entries.extract_if(.., is_page_title).map(|title| passed_over(&title, "title")),
        );
        entries.retain(|entry| !is_header(&entry.text, columns));
    }
    if let Some(first) =
        entries.first().filter(|first| is_set_apart(first, &entries[1..]) && header_at.is_none())
    {
        let (line, name) = (first.line, excerpt(&first.text));
        notes.push(format!(
            "took line {line}, \"{name}\", as a name; if it is a title, put a line `Name` under it"
        ));
    }
    if entries.len() > 1 && entries.iter().all(|entry| without_bullet(&entry.text).is_some()) {
        entries
            .iter_mut()
            .for_each(|entry| entry.text = without_bullet(&entry.text).unwrap_or_default().into());
    }
    Ok(entries)
}

/// The whole line, unless it is one cell of CSV, which may have quotes and empty cells beside it.
fn only_cell(line: &str) -> String {
    let is_edge = |c: char| c.is_whitespace() || c == ',' || c == ';';
    let mut cell = line.trim_matches(is_edge);
    while let Some(rest) = cell.strip_suffix("\"\"").filter(|rest| rest.ends_with(is_edge)) {
        cell = rest.trim_end_matches(is_edge);
    }
    let quoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    match quoted.filter(|inner| !inner.replace("\"\"", "").contains('"')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => cell.to_owned(),
    }
}

/// How many lines at the top of a list with no header are its title. A sign of a title counts only
/// where most lines lack it, so `Group 1` and `Group 2` are names.
fn count_titles(entries: &[Entry]) -> Result<usize> {
    let is_rare = |sign: fn(&str) -> bool| {
        let body = &entries[entries.len() / 2..];
        2 * body.iter().filter(|entry| sign(&entry.text)).count() <= body.len()
    };
    let (words_count, numbers_count) = (is_rare(is_title), is_rare(has_number));
    let has_words = |entry: &Entry| words_count && is_title(&entry.text);
    let has_sign = |entry: &&Entry| has_words(entry) || numbers_count && has_number(&entry.text);
    let (titles, rest) = entries.split_at(entries.iter().take_while(has_sign).count());
    match titles.last() {
        Some(last)
            if !has_words(last) && rest.first().is_none_or(|next| next.line == last.line + 1) =>
        {
            bail!(
                "line {}, \"{}\", may be a title or a name; put a line `Name` above the first name",
                last.line,
                excerpt(&last.text)
            )
        }
        _ => Ok(titles.len()),
    }
}

/// Whether an empty line follows `first`, and none stands among the `others`.
fn is_set_apart(first: &Entry, others: &[Entry]) -> bool {
    let [next, .., last] = others else { return false };
    next.line > first.line + 1 && last.line - next.line + 1 == others.len() as u64
}

/// Takes off last lines such as `Total: 28`.
fn drop_footer(entries: &mut Vec<Entry>, notes: &mut Vec<String>) {
    let footers = entries.iter().rev().take_while(|entry| is_title(&entry.text)).count();
    let names = entries.len() - footers;
    if footers <= names && !entries[..names].iter().any(|entry| is_title(&entry.text)) {
        notes.extend(entries.drain(names..).map(|footer| passed_over(&footer, "footer")));
    }
}

fn passed_over(Entry { line, text }: &Entry, kind: &str) -> String {
    format!("took line {line}, \"{}\", as a {kind} and not as a name", excerpt(text))
}

/// The name in `1. Ana`, `2) Ben` or `- Cleo`.
fn without_bullet(text: &str) -> Option<&str> {
    let (bullet, name) = text.split_once(' ')?;
    let is_number =
        bullet.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
    (is_number || ["-", "*", "•"].contains(&bullet)).then_some(name)
}
