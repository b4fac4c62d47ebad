//! Changing a few passages of a chapter without sending all of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cleanup::accept_text;
use crate::book::{Code, Error, Result};
use crate::msg;
use crate::prose::{Locator, Span};
use crate::text::{Message, shorten};

/// How much of a `find` a refusal quotes.
const MAX_QUOTED: usize = 200;
/// The share of a `find` that may differ from the passage that a refusal offers in its place.
const HINT_TOLERANCE: f64 = 0.3;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Edit {
    #[schemars(extend("x-long" = true))]
    pub find: String,
    #[schemars(extend("x-long" = true, "x-clears" = true))]
    pub replace: String,
}

/// `text` with all the edits, or a refusal that names each one that does not fit.
///
/// Every `find` is looked for in `text` as it is, so no edit can match what another has put in.
pub fn apply_edits(text: &str, edits: &[Edit]) -> Result<String> {
    let (mut places, mut problems) = (Vec::new(), Vec::new());
    for (index, edit) in edits.iter().enumerate() {
        match place(text, edit, &format!("edits[{index}].find")) {
            Ok(span) => places.push((span, index)),
            Err(problem) => problems.push(problem),
        }
    }
    places.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut done, mut last) = (String::new(), 0, 0);
    for (span, index) in places {
        match text.get(done..span.start) {
            Some(kept) => edited.extend([kept, &edits[index].replace]),
            None => problems.push(msg!("edits-overlap", one = last, other = index)),
        }
        (done, last) = (span.end, index);
    }
    if !problems.is_empty() {
        let error = Code::InvalidArguments.with_message(msg!("edits-refused"));
        return Err(Error { details: problems, ..error });
    }
    let edited = accept_text(&(edited + &text[done..]))?;
    match edited.is_empty() {
        true => Err(Error::arguments(vec![msg!("edits-leave-nothing")])),
        false => Ok(edited),
    }
}

fn place(text: &str, Edit { find, replace }: &Edit, path: &str) -> Result<Span, Message> {
    let find = find.replace("\r\n", "\n");
    let quote = shorten(&find, MAX_QUOTED);
    match (text.find(&find), text.rfind(&find)) {
        (Some(first), Some(last)) if first == last => Ok(first..first + find.len()),
        (Some(_), _) => Err(msg!("edit-ambiguous", path = path, quote = quote)),
        (None, _) => {
            let locator = Locator::new(text);
            // A long `find` is not compared letter by letter, which would take long.
            let similar = || locator.find_similar(&quote, HINT_TOLERANCE);
            Err(match locator.find(&find).or_else(similar) {
                Some(near) if replace.contains(&text[near.clone()]) && text.contains(replace) => {
                    msg!("edit-made-already", path = path, quote = quote)
                }
                Some(near) => {
                    let near = shorten(&text[near], MAX_QUOTED);
                    msg!("edit-differs", path = path, quote = quote, near = near)
                }
                None => msg!("edit-not-found", path = path, quote = quote),
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edits: &[(&str, &str)]) -> Result<String, Vec<&'static str>> {
        let edit =
            |&(find, replace): &(&str, &str)| Edit { find: find.into(), replace: replace.into() };
        let edits: Vec<_> = edits.iter().map(edit).collect();
        apply_edits(text, &edits).map_err(|error| error.details.iter().map(|why| why.key).collect())
    }

    #[test]
    fn each_edit_is_looked_for_in_the_text_as_it_was() {
        let swapped = edited("左手提灯。\n右手撑篙。", &[("右手", "左手"), ("左手", "右手")]);
        assert_eq!(swapped.unwrap(), "右手提灯。\n左手撑篙。");
        assert_eq!(
            edited("雨停了。\n他笑了。\n天亮了。", &[("他笑了。\r\n", "")]).unwrap(),
            "雨停了。\n天亮了。"
        );
    }

    #[test]
    fn every_edit_that_does_not_fit_is_named() {
        let edits = [
            ("哈哈", "呵"),
            ("他说:\"等了五年\"", "他没说话"),
            ("船开了", ""),
            ("他说：“等了八年。”", "他说：“等了五年。”"),
            ("他说：“等", "x"),
            ("等了", "y"),
        ];
        assert_eq!(
            edited("哈哈哈。他说：“等了五年。”", &edits).unwrap_err(),
            [
                "edit-ambiguous",
                "edit-differs",
                "edit-not-found",
                "edit-made-already",
                "edits-overlap"
            ]
        );
        assert_eq!(edited("雨停了。", &[("雨停了。", " ")]).unwrap_err(), ["edits-leave-nothing"]);
    }
}
