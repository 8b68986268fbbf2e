//! `hanoi-server roster`: from a class list to a tokens file, and a link for each person.

mod class_list;
mod enrol;
mod headings;
mod links;
mod slips;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};

use anyhow::{Context, Result, ensure};
use hanoi_puzzle::spreadsheet;
use hanoi_puzzle::text::counted;
use serde_json::Value;

use self::links::PageUrl;
use crate::args::Roster;
use crate::files::{self, SecretFile};

pub fn run(args: &Roster) -> Result<()> {
    let url: PageUrl = args.url.parse()?;
    let list = class_list::read(&files::read_text(&args.file)?, &args.columns)
        .with_context(|| format!("cannot use the class list {}", args.file.display()))?;
    let tokens_path = files::resolve(&args.tokens)?;
    let slips_path = args.slips.as_deref().map(files::resolve).transpose()?;
    let list_path = args.file.canonicalize().ok();
    ensure!(
        list_path.as_ref() != Some(&tokens_path)
            && slips_path
                .as_ref()
                .is_none_or(|slips| *slips != tokens_path && Some(slips) != list_path.as_ref()),
        "the class list, --tokens and --slips must be three different files"
    );

    // Of two runs at once, the later would otherwise drop the people whom the earlier added.
    let folder = tokens_path.parent().and_then(|folder| File::open(folder).ok());
    let _locked_where_possible = folder.as_ref().map(File::lock);
    let is_new = !tokens_path.exists();
    let old_text = if is_new { String::new() } else { files::read_text(&args.tokens)? };
    let class = enrol::enrol(&old_text, &list.names, args.admin.as_deref())
        .with_context(|| format!("cannot add the class to {}", args.tokens.display()))?;

    let tokens = SecretFile::write(tokens_path, &class.tokens_text)?;
    let write_slips = |path| SecretFile::write(path, &slips::page(&class.people, &url)?);
    let slips = slips_path.map(write_slips).transpose()?;
    tokens.commit()?;
    slips.map(SecretFile::commit).transpose()?;

    list.notes.iter().chain(&class.notes).for_each(note);
    if url.is_local() {
        note("only this computer can open these links; for others, give its address as --url");
    }
    if class.added > 0 && !is_new {
        let (added, path) = (counted(class.added, "secret"), args.tokens.display());
        note(format_args!(
            "added {added} to {path}; restart a server that is running, or send it SIGHUP"
        ));
    }
    let row = |cells: [&str; 2]| spreadsheet::row(cells.map(Value::from));
    let rows = class.people.iter().map(|person| row([&person.name, &url.link(&person.secret)]));
    let table: String = std::iter::once(row(["name", "link"])).chain(rows).collect();
    match io::stdout().write_all(table.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.context("cannot print the links; run this again to get them"),
    }
}

fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}
