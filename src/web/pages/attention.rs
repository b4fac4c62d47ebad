//! A book's to-do items and its progress, for the library and the overview.

use maud::{Markup, html};

use crate::features::dashboard::{Attention, Summary};
use crate::msg;
use crate::story::ChapterName;
use crate::text::Message;
use crate::web::context::{PageContext, length};
use crate::web::layout::Tab;
use crate::web::links::Link;

pub struct Item<'a> {
    pub message: Message,
    pub tone: &'static str,
    pub tab: Tab,
    pub chapters: &'a [ChapterName],
    pub is_about_drafts: bool,
}

impl Item<'_> {
    /// Adds the item's filter to the link to its tab.
    pub fn filtered(&self, tab: Link) -> Link {
        tab.with_optional("show", self.is_about_drafts.then_some("drafts"))
    }
}

pub fn item(attention: &Attention) -> Item<'_> {
    let (message, tone, tab, chapters): (_, _, _, &[_]) = match attention {
        Attention::Damaged => (msg!("web-todo-damaged"), "error", Tab::Doctor, &[]),
        Attention::Decision => (msg!("web-todo-decision"), "error", Tab::Decisions, &[]),
        Attention::Contradicted(chapters) => {
            (msg!("web-todo-contradicted"), "error", Tab::Contradictions, chapters)
        }
        Attention::OtherCopy(chapters) => {
            (msg!("web-todo-other-copy"), "error", Tab::Chapters, chapters)
        }
        Attention::Overdue(count) => {
            (msg!("web-todo-overdue", count = *count), "error", Tab::Foreshadowing, &[])
        }
        Attention::Drafts(chapters) => {
            (msg!("web-todo-drafts"), "warning", Tab::Chapters, chapters)
        }
        Attention::EditedByHand(chapters) => {
            (msg!("web-todo-edited"), "warning", Tab::Chapters, chapters)
        }
        Attention::Empty(chapters) => (msg!("web-todo-empty"), "warning", Tab::Chapters, chapters),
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
        is_about_drafts: matches!(attention, Attention::Drafts(_) | Attention::OtherCopy(_)),
    }
}

/// Progress towards the target in words, or else in chapters.
pub fn progress(cx: &PageContext<'_>, summary: &Summary) -> Markup {
    let (status, meta) = (&summary.status, &summary.meta);
    let by_words = meta
        .target_words
        .map(|target| (status.words, u64::from(target), length(target.into(), meta.language)));
    let by_chapters = meta.target_chapters.map(|target| {
        (status.chapters.into(), target.into(), msg!("chapter-count", count = target))
    });
    let goal = by_words.or(by_chapters);
    html! {
        p .figures {
            strong { (cx.say(msg!("chapter-count", count = status.chapters))) }
            strong { (cx.say(length(status.words, meta.language))) }
            @if let Some((done, target, label)) = goal.clone() {
                @let percent = done * 100 / target.max(1);
                span .muted { (cx.say(msg!("web-of-target", percent = percent, target = label))) }
            }
        }
        @if let Some((done, target, label)) = goal {
            progress value=(done) max=(target) aria-label=(cx.say(label)) {}
        }
    }
}
