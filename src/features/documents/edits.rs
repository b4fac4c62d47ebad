//! Changing a few passages of a chapter without sending all of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cleanup::accept_text;
use crate::book::{Code, Error, Reader, Result, abridged};
use crate::i18n::Redactor;
use crate::msg;
use crate::prose::{Locator, Span, sentences};
use crate::story::ChapterId;
use crate::text::{Digest, Message, shorten};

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

/// A text after a call's edits.
pub struct Edited {
    pub text: String,
    /// The text before them. After a retry it is worked out from the edits.
    pub before: String,
    /// To be recorded with the text, so that a retry is known for one.
    pub request: Digest,
}

/// Makes the edits in a text of `chapter`, unless an earlier call made this text with them.
pub fn edit_chapter(
    book: &Reader,
    chapter: ChapterId,
    text: &str,
    edits: &[Edit],
) -> Result<Edited> {
    let request = |text: &str| Digest::of(format!("edits\n{}\n{edits:?}\n{text}", chapter.0));
    if book.db.has_request(&request(text))? {
        book.notify(msg!("edits-made-already"));
        let undo = |text: String, Edit { find, replace }: &Edit| text.replacen(replace, find, 1);
        let before = edits.iter().fold(text.to_owned(), undo);
        return Ok(Edited { text: text.to_owned(), before, request: request(text) });
    }
    let edited = apply_edits(text, edits, &book.redactor()?)?;
    Ok(Edited { request: request(&edited), text: edited, before: text.to_owned() })
}

/// `text` with all the edits, or a refusal that names those that do not fit.
///
/// Every `find` is looked for in `text` as it is, so no edit can match what another has put in.
fn apply_edits(text: &str, edits: &[Edit], redactor: &Redactor) -> Result<String> {
    let (mut places, mut problems, locator) = (Vec::new(), Vec::new(), Locator::new(text));
    for (index, edit) in edits.iter().enumerate() {
        match place(&locator, edit, &format!("edits[{index}].find"), redactor) {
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
        return Err(Error { details: abridged(problems), ..error });
    }
    let edited = accept_text(&(edited + &text[done..]))?;
    match edited.is_empty() {
        true => Err(Error::arguments(vec![msg!("edits-leave-nothing")])),
        false => Ok(edited),
    }
}

fn place(
    locator: &Locator<'_>,
    edit: &Edit,
    path: &str,
    redactor: &Redactor,
) -> Result<Span, Message> {
    let (text, find) = (locator.text(), edit.find.replace("\r\n", "\n"));
    match (text.find(&find), text.rfind(&find)) {
        (Some(first), Some(last)) if first == last => Ok(first..first + find.len()),
        (Some(_), _) => {
            Err(msg!("edit-ambiguous", path = path, quote = shorten(&find, MAX_QUOTED)))
        }
        (None, _) => {
            // Of a long `find`, the refusal quotes the first sentence that is not in the text.
            let wrong = sentences(&find).find(|sentence| !text.contains(sentence));
            let quote = shorten(
                wrong.filter(|_| find.chars().count() > MAX_QUOTED).unwrap_or(&find),
                MAX_QUOTED,
            );
            let near =
                locator.find(&quote).or_else(|| locator.find_similar(&quote, HINT_TOLERANCE));
            Err(match near.filter(|near| redactor.revealing_sentences(text, near).is_none()) {
                Some(near) => msg!("edit-differs", path = path, quote = quote, near = &text[near]),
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
        apply_edits(text, &edits, &Redactor::default())
            .map_err(|error| error.details.iter().map(|why| why.key).collect())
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
            ["edit-ambiguous", "edit-differs", "edit-not-found", "edit-differs", "edits-overlap"]
        );
        assert_eq!(edited("雨停了。", &[("雨停了。", " ")]).unwrap_err(), ["edits-leave-nothing"]);
    }
}
