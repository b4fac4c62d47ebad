//! Finds the files of a Word document through its relationships, since their names vary.

use super::DOCUMENT;
use crate::manuscript::Files;
use crate::manuscript::xml::{Node, resolve, text_of, walk};

/// The files that `part` relates to, each with the last word of its type. The package itself is "".
fn related(files: &dyn Files, part: &str) -> Vec<(String, String)> {
    let (folder, name) = part.split_at(part.rfind('/').map_or(0, |at| at + 1));
    let list = format!("{folder}_rels/{name}.rels");
    let mut related = Vec::new();
    // If the list is missing or broken, callers try the usual names.
    _ = walk(&list, &text_of(files, &list).unwrap_or_default(), |node| {
        if let Node::Open("Relationship", attributes) = node
            && let (Some(kind), Some(target)) = (attributes.get("Type"), attributes.get("Target"))
        {
            let kind = kind.rsplit('/').next().unwrap_or_default().to_owned();
            related.push((kind, resolve(part, &target)));
        }
        Ok(())
    });
    related
}

/// `None` if `files` are not a Word document. Workbooks and slides have a main part too.
pub fn main_part(files: &dyn Files) -> Option<String> {
    let stated = related(files, "").into_iter().filter(|(kind, _)| kind == "officeDocument");
    let names = files.names();
    stated.map(|(_, path)| path).chain([DOCUMENT.to_owned()]).find(|path| {
        names.contains(&path.as_str()) && !path.starts_with("xl/") && !path.starts_with("ppt/")
    })
}

/// The parts of one kind, such as `styles` or `header`.
pub fn of_kind(files: &dyn Files, main: &str, kind: &str) -> Vec<String> {
    let stated = related(files, main);
    let usual = format!("word/{kind}");
    let is_stated = |name: &str| stated.iter().any(|(known, path)| known == kind && path == name);
    let is_usual = |name: &str| {
        let number = name.strip_prefix(&usual).and_then(|rest| rest.strip_suffix(".xml"));
        number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
    };
    let names = files.names().into_iter();
    names.filter(|name| is_stated(name) || is_usual(name)).map(str::to_owned).collect()
}
