//! Shortens a chapter to a length, by leaving out paragraphs.

use super::{Span, sentences};

/// Stands on a line of its own for what was left out.
const GAP: &str = "[…]";
/// In bytes. Lone sentences from all over a chapter tell nothing, so it is kept in blocks of about this size.
const BLOCK_LEN: usize = 480;

/// About `limit` characters of `text`: its end, its start, the blocks that have one of the byte
/// offsets `wanted`, and then others from all over it.
pub fn abridge(text: &str, wanted: &[usize], limit: usize) -> String {
    if text.chars().count() <= limit {
        return text.to_owned();
    }
    let blocks = blocks(text, limit / 4);
    let cost = |index: usize| text[blocks[index].clone()].chars().count() + GAP.len();
    let (mut is_kept, mut used) = (vec![false; blocks.len()], 0);
    let mut keep = |indices: &mut dyn Iterator<Item = usize>, percentage: usize, is_run: bool| {
        for index in indices {
            if is_kept[index] {
                continue;
            } else if used + cost(index) <= limit * percentage / 100 {
                (is_kept[index], used) = (true, used + cost(index));
            } else if is_run {
                break;
            }
        }
    };
    keep(&mut (0..blocks.len()).rev(), 35, true);
    keep(&mut (0..blocks.len()), 50, true);
    let holding = |offset: &usize| blocks.iter().position(|block| block.contains(offset));
    keep(&mut wanted.iter().filter_map(holding), 90, false);
    // Reversing the bits of the numbers gives an order that spreads evenly.
    let mut spread = Vec::from_iter(0..blocks.len());
    spread.sort_by_key(|index| index.reverse_bits());
    keep(&mut spread.into_iter(), 100, false);

    let kept = Vec::from_iter((0..blocks.len()).filter(|&index| is_kept[index]));
    let runs = kept.chunk_by(|one, next| one + 1 == *next).filter_map(|run| {
        let lines = text[blocks[*run.first()?].start..blocks[*run.last()?].end].lines();
        Some(Vec::from_iter(lines.map(str::trim).filter(|line| !line.is_empty())).join("\n"))
    });
    Vec::from_iter(runs).join(&format!("\n{GAP}\n"))
}

/// Runs of whole paragraphs, or of sentences where a paragraph has over `longest` characters.
fn blocks(text: &str, longest: usize) -> Vec<Span> {
    let (mut blocks, mut start) = (Vec::<Span>::new(), 0);
    for line in text.split_inclusive('\n') {
        let is_long = line.chars().count() > longest;
        for part in if is_long { sentences(line).collect() } else { vec![line] } {
            let end = start + part.len();
            let fits = |block: &&mut Span| {
                end - block.start <= BLOCK_LEN && text[block.start..end].chars().count() <= longest
            };
            match blocks.last_mut().filter(fits) {
                Some(block) => block.end = end,
                None => blocks.push(start..end),
            }
            start = end;
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_and_what_is_wanted_stay_within_the_limit() {
        let line = |number| format!("第{number}条船靠了岸，船夫收起竹篙，把灯挂回了船头。");
        let text = Vec::from_iter((0..200).map(line)).join("\n\n");
        let short = abridge(&text, &[text.find("第77条").unwrap()], 600);
        assert!((450..=600).contains(&short.chars().count()), "{short}");
        assert!(short.starts_with(&line(0)) && short.ends_with(&line(199)));
        assert!(short.contains(&line(77)) && short.contains(GAP), "{short}");
        assert_eq!(abridge(&text, &[], 10_000), text);
    }

    #[test]
    fn one_endless_paragraph_is_cut_at_its_sentences() {
        let short = abridge(
            &"The tide came in over the last of the steps, and the boat rose with it. ".repeat(99),
            &[],
            400,
        );
        assert!(short.len() <= 400 && short.ends_with("with it."), "{short}");
    }
}
