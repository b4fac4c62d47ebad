//! Getting chapters ready for a publishing site. A locked chapter counts as published.

mod posts;
mod word_lists;

pub use posts::{Download, Prepared, WordCheck, download, prepare, sensitive_chapters};
pub use word_lists::{add_word_list, remove_word_list};

use jiff::civil::Date;

use crate::book::{Reader, Result};
use crate::features::check::word_lists;
use crate::features::dashboard::words_by_day;
use crate::features::query::{self, ChapterView};
use crate::rules::WordLists;
use crate::story::Position;

const MAX_LISTED: u32 = 10;

/// What is written and not published yet.
pub struct Stock {
    pub chapters: u32,
    pub words: u64,
    /// The next few to publish.
    pub next: Vec<ChapterView>,
    pub daily_goal: u32,
    pub chapter_goal: u32,
    pub days: Vec<(Date, i64)>,
    /// Each sensitive-word list, with the number of its words.
    pub lists: Vec<(String, usize)>,
}

pub fn stock(book: &Reader) -> Result<Stock> {
    let (chapters, words) = book.db.unlocked_totals(book.meta.language)?;
    let snapshot = query::snapshot_at(book, Position::END)?;
    let next = book.db.unlocked(MAX_LISTED)?.into_iter().map(|it| snapshot.chapter_view(it));
    let lists = word_lists(book)?.0.into_iter();
    Ok(Stock {
        chapters,
        words,
        next: next.collect::<Result<_>>()?,
        daily_goal: book.meta.daily_goal(),
        chapter_goal: book.meta.chapter_target(),
        days: words_by_day(book)?,
        lists: lists.map(|(name, list)| (name, WordLists::words(&list).count())).collect(),
    })
}
