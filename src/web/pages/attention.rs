//! What needs the author, and how far a book is.

use maud::{Markup, html};

use crate::features::dashboard::{Attention, Summary};
use crate::msg;
use crate::story::ChapterName;
use crate::text::Message;
use crate::web::layout::Tab;
use crate::web::links::Link;
use crate::web::visit::{PageContext, length};

pub struct Item<'a> {
    pub message: Message,
    pub tone: &'static str,
    pub tab: Tab,
    pub chapters: &'a [ChapterName],
    pub is_of_drafts: bool,
}

impl Item<'_> {
    /// The link to its tab, narrowed to what it is about.
    pub fn aimed(&self, tab: Link) -> Link {
        tab.with_any("show", self.is_of_drafts.then_some("drafts"))
    }
}

pub fn item(attention: &Attention) -> Item<'_> {
    let (message, tone, tab, chapters): (_, _, _, &[_]) = match attention {
        Attention::Damaged => (msg!("web-todo-damaged"), "error", Tab::Doctor, &[]),
        Attention::Decision => (msg!("web-todo-decision"), "error", Tab::Decisions, &[]),
        Attention::Contradicted(own) => {
            (msg!("web-todo-contradicted"), "error", Tab::Decisions, own)
        }
        Attention::OtherCopy(chapters) => {
            (msg!("web-todo-other-copy"), "error", Tab::Chapters, chapters)
        }
        Attention::Overdue(count) => {
            (msg!("web-todo-overdue", count = *count), "error", Tab::Foreshadowing, &[])
        }
        Attention::Drafts(own) => (msg!("web-todo-drafts"), "warning", Tab::Chapters, own),
        Attention::EditedByHand(own) => (msg!("web-todo-edited"), "warning", Tab::Chapters, own),
        Attention::Empty(own) => (msg!("web-todo-empty"), "warning", Tab::Chapters, own),
        Attention::Pending(count) => {
            (msg!("web-todo-pending", count = *count), "info", Tab::Chapters, &[])
        }
        Attention::DueSoon(count) => {
            (msg!("web-todo-due-soon", count = *count), "info", Tab::Foreshadowing, &[])
        }
        Attention::Pacing(line) => (line.clone(), "warning", Tab::Pacing, &[]),
    };
    Item {
        message,
        tone,
        tab,
        chapters,
        is_of_drafts: matches!(attention, Attention::Drafts(_) | Attention::OtherCopy(_)),
    }
}

/// Against the target in words, or else in chapters.
pub fn progress(
    visit: &PageContext<'_>,
    Summary { status: standing, meta, .. }: &Summary,
) -> Markup {
    let by_words = meta
        .target_words
        .map(|target| (standing.words, u64::from(target), length(target.into(), meta.language)));
    let by_chapters = meta.target_chapters.map(|target| {
        (standing.chapters.into(), target.into(), msg!("chapter-count", count = target))
    });
    let goal = by_words.or(by_chapters);
    html! {
        p .figures {
            strong { (visit.say(msg!("chapter-count", count = standing.chapters))) }
            strong { (visit.say(length(standing.words, meta.language))) }
            @if let Some((done, target, label)) = goal.clone() {
                span .muted {
                    (visit.say(msg!(
                        "web-of-target",
                        percent = done * 100 / target.max(1),
                        target = label
                    )))
                }
            }
        }
        @if let Some((done, target, _)) = goal { progress value=(done) max=(target) {} }
    }
}
