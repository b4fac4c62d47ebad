//! In which part of town a place lies: 城西的药铺.

use crate::prose::Class::*;
use crate::statements::chapter::Chapter;
use crate::statements::{Statement, Topic};
use crate::text::is_cjk;

/// In characters: how much of a place's name is kept.
const NAME_LEN: usize = 3;

pub fn read(chapter: &Chapter<'_>) -> Vec<Statement> {
    let read = |(span, quarter): (crate::prose::Span, &String)| {
        let rest = chapter.words.grammar.of.trim_start(&chapter.folded()[span.end..]);
        let mut ends =
            rest.char_indices().take_while(|&(_, c)| is_cjk(c)).take(NAME_LEN + 2).skip(1);
        let name = ends.find_map(|(at, c)| {
            Some(&rest[..at + c.len_utf8()]).filter(|name| chapter.words.names.buildings.ends(name))
        })?;
        let spot = chapter.spot(span.start..chapter.end_of(name))?;
        let mut words = spot
            .word
            .after()
            .filter(|word| (chapter.start_of(name)..spot.span.end).contains(&word.span.start));
        // 城西的一家药铺 is any one of them.
        let is_named =
            name.chars().count() >= NAME_LEN && !words.any(|word| word.is(Function | Number));
        is_named.then(|| Statement {
            key: name.to_owned(),
            meaning: quarter.clone(),
            ..chapter.statement(&spot, Topic::Place, None)
        })
    };
    chapter.words.names.quarters.find(chapter.folded()).filter_map(read).collect()
}
