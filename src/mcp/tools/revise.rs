use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Tool;
use crate::features::revise;
use crate::library::Result;
use crate::mcp::call::{Call, bad_argument, needed, ranges};
use crate::mcp::reply::Reply;
use crate::msg;
use crate::story::{ChapterName, ChapterRange};
use crate::text::{numerals, shorten};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Revise {
    /// insert, delete (chapter); move (chapter, to); rename, merge (name, to); replace_all (find, replace, range); rollback (chapter, revision); undo (the last change, or all after record `to`); lock, unlock (range); confirm, dismiss (name: a statement's id, or a name in the cast)
    #[serde(skip_serializing)]
    action: Action,
    chapter: Option<ChapterName>,
    name: Option<String>,
    to: Option<String>,
    #[schemars(extend("x-long" = true, "x-clears" = true))]
    find: Option<String>,
    #[schemars(extend("x-long" = true, "x-clears" = true))]
    replace: Option<String>,
    /// 1-14,247
    #[schemars(extend("x-join" = ","))]
    range: Option<String>,
    revision: Option<u32>,
    ticket: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Insert,
    Delete,
    Move,
    Rename,
    Merge,
    ReplaceAll,
    Rollback,
    Undo,
    Lock,
    Unlock,
    Confirm,
    Dismiss,
}

impl Tool for Revise {
    const NAME: &str = "revise";
    const DESCRIPTION: &str = "Change the past. A call only previews, with its impact and a ticket; \
        the same call with that ticket applies it. To rewrite one chapter, commit it again.";

    fn run(mut self, call: &mut Call<'_>) -> Result<Reply> {
        let request = self.request()?;
        let ticket = self.ticket.take();
        call.ignore(&self);
        let revised = call.write(|book| revise::revise(book, &request, ticket.as_deref()))?;
        let (localizer, book) = (call.localizer(), call.book_name());
        let headline = match (revised.applied, revised.changes) {
            (_, false) => msg!("revise-nothing", book = book),
            (true, true) => msg!("revise-applied", book = book),
            (false, true) => msg!("revise-previewed", book = book, ticket = &revised.ticket),
        };
        let effects: Vec<String> =
            revised.effects.iter().map(|effect| localizer.say(effect)).collect();
        let fields = json!({
            "applied": revised.applied,
            "changed": revised.applied && revised.changes,
            "ticket": revised.ticket,
            "effects": effects,
        });
        let reply = Reply::new(fields).line(localizer.say(&headline)).bullets(&effects);
        Ok(reply.impact(localizer, &revised.impact, false))
    }
}

impl Revise {
    fn request(&mut self) -> Result<revise::Revise> {
        use revise::Revise::*;
        Ok(match self.action {
            Action::Insert => Insert(needed(&mut self.chapter, "chapter")?),
            Action::Delete => Delete(needed(&mut self.chapter, "chapter")?),
            Action::Move => Move {
                chapter: needed(&mut self.chapter, "chapter")?,
                to: number(&needed(&mut self.to, "to")?)?,
            },
            Action::Rename => {
                Rename { name: needed(&mut self.name, "name")?, to: needed(&mut self.to, "to")? }
            }
            Action::Merge => {
                Merge { name: needed(&mut self.name, "name")?, to: needed(&mut self.to, "to")? }
            }
            Action::ReplaceAll => {
                let find = needed(&mut self.find, "find")?.replace("\r\n", "\n");
                let replace = needed(&mut self.replace, "replace")?;
                // One chapter must never be widened to the whole book.
                let chapter = || self.chapter.take().map(|chapter| chapter.to_string());
                let ranges = match self.range.take().or_else(chapter) {
                    Some(text) => ranges(&text, "range")?,
                    None => vec![ChapterRange::ALL],
                };
                ReplaceAll { find, replace, ranges }
            }
            Action::Rollback => Rollback {
                chapter: needed(&mut self.chapter, "chapter")?,
                revision: needed(&mut self.revision, "revision")?,
            },
            Action::Undo if self.chapter.is_some() => {
                return Err(bad_argument(msg!("undo-is-for-the-book")));
            }
            Action::Undo => match self.to.take() {
                Some(to) => Undo(Some(number(to.trim_start_matches('#'))?.into())),
                None => Undo(None),
            },
            Action::Confirm | Action::Dismiss => Verdict {
                name: needed(&mut self.name, "name")?,
                is_right: self.action == Action::Confirm,
            },
            Action::Lock | Action::Unlock => {
                let chapter = self.chapter.take();
                let ranges = match (&chapter, &self.range) {
                    (Some(_), None) => Vec::new(),
                    _ => ranges(&needed(&mut self.range, "range")?, "range")?,
                };
                Lock { ranges, chapter, locked: self.action == Action::Lock }
            }
        })
    }
}

fn number(text: &str) -> Result<u32> {
    let whole = numerals::counted(text)
        .filter(|number| number.fract() == 0.0 && (0.0..=f64::from(u32::MAX)).contains(number));
    whole.map(|number| number as u32).ok_or_else(|| {
        let given = shorten(text, 80);
        bad_argument(msg!("arg-not-whole", path = "to", given = given, min = 0_u32, max = u32::MAX))
    })
}
