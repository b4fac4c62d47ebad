use super::Span;

const STOPS: [char; 7] = ['。', '！', '？', '．', '!', '?', '\n'];
const CLOSERS: [char; 9] = ['”', '’', '」', '』', '"', '\'', '）', ')', '…'];
const ABBREVIATIONS: [&str; 6] = ["mr", "mrs", "ms", "dr", "st", "prof"];

/// Consecutive spans that cover `text`, each ending after a stop and the marks that close it.
pub fn split(text: &str) -> impl Iterator<Item = Span> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let stop = rest.char_indices().find(|&(at, c)| {
            STOPS.contains(&c) || (c == '.' && ends_sentence(&rest[..at], &rest[at + 1..]))
        });
        let length = stop.map_or(rest.len(), |(at, c)| match c {
            '\n' => at + 1,
            _ => {
                let trailing =
                    |c| c != '\n' && (c == '.' || STOPS.contains(&c) || CLOSERS.contains(&c));
                rest.len() - rest[at..].trim_start_matches(trailing).len()
            }
        });
        start += length;
        Some(start - length..start)
    })
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    !after.starts_with(|c: char| c.is_ascii_alphanumeric())
        && !ABBREVIATIONS.iter().any(|short| word.eq_ignore_ascii_case(short))
}
