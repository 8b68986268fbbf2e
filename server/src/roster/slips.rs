//! A page to print and cut up, with each person's name, link and QR code.

use anyhow::{Context, Result};
use hanoi_server::TokenLine;
use qrcode::QrCode;
use qrcode::render::svg;

use super::links::PageUrl;

pub fn page(people: &[TokenLine], url: &PageUrl) -> Result<String> {
    let slips: Result<String> = people.iter().map(|person| slip(person, url)).collect();
    Ok(include_str!("slips.html").replace("<!-- slips -->\n", &slips?))
}

fn slip(person: &TokenLine, url: &PageUrl) -> Result<String> {
    let link = url.link(&person.secret);
    let code = QrCode::new(&link).context("a link is too long for a QR code")?;
    let picture = code.render::<svg::Color>().module_dimensions(1, 1).build();
    // An XML declaration has no place within HTML.
    let picture = picture.split_once("?>").map_or(&*picture, |(_, svg)| svg);
    let advice = match person.admin {
        true => {
            "<b>The teacher's link: do not hand it out.</b> It sets work, and sees the results."
        }
        false => {
            "Scan the code, or type the link into a browser. It signs you in, so keep it to yourself."
        }
    };
    let (name, link) = (escape_html(&person.name), escape_html(&link));
    let typed = link.replacen("#token=", "<wbr>#token=<wbr>", 1);
    Ok(format!(
        "<section>{picture}<div><h2><bdi>{name}</bdi></h2><p>{advice}</p><a href=\"{link}\">{typed}</a></div></section>\n"
    ))
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
