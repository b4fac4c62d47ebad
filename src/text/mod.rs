//! Text handling for every layer: decoding, folding, numerals, digests and translatable messages.

mod characters;
mod chinese;
mod decode;
mod digest;
mod finder;
mod fold;
mod invisible;
mod language;
pub mod markup;
mod message;
pub mod numerals;
mod pattern;
mod sketch;
mod suggest;

pub use characters::{
    is_cjk, is_garbled, is_hiragana, is_kana, is_katakana, is_letter, is_whole_at,
};
pub use chinese::{simplify, to_traditional};
pub use decode::{decode, guess_encoding};
pub use digest::Digest;
pub use finder::Finder;
pub use fold::{fold, fold_in_place, for_each_folded, letters, name_key, words};
pub use invisible::without_invisible;
pub use language::Language;
pub use message::{Argument, Message, abridge};
pub use pattern::compile_pattern;
pub(crate) use pattern::pattern;
pub use sketch::Sketch;
pub use suggest::{close_matches, near_matches};

/// The stored form of a document: LF line ends, no BOM, no trailing spaces, no outer blank lines.
///
/// The first line keeps its indent, which Chinese typesetting uses.
pub fn normalize(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim_end).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

/// At most `limit` characters of `text`, with an ellipsis if any were cut.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text` on one line, so that it cannot start a heading or a list item of a reply.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// A separator inside round brackets belongs to the remark there.
pub fn split_outside_brackets<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0_u32;
    let parts = text.split(|c| {
        match c {
            '（' | '(' => depth += 1,
            '）' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&c)
    });
    parts.collect()
}

/// Whether a host's name cannot be registered in public DNS, so that only a local network has it.
pub fn is_lan_name(host: &str) -> bool {
    const SUFFIXES: [&str; 6] =
        [".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal"];
    let host = host.to_lowercase();
    !host.contains('.') || SUFFIXES.iter().any(|suffix| host.ends_with(suffix))
}

/// The first line that an unfinished git merge left in `text`. `=======` alone may be a scene break.
pub fn conflict_marker(text: &str) -> Option<&str> {
    text.lines().find(|line| {
        let label = line.strip_prefix("<<<<<<< ").or(line.strip_prefix(">>>>>>> "));
        label.is_some_and(|label| !label.trim_end().ends_with(['<', '>']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_ends_and_trailing_spaces_do_not_make_another_text() {
        let saved_on_windows = "\u{feff}\r\n　　夜航。 \t\r\n\r\n潮来了。　\r\n";
        assert_eq!(normalize(saved_on_windows), "　　夜航。\n\n潮来了。");
        assert_eq!(normalize("a\rb"), "a\nb");
    }
}
