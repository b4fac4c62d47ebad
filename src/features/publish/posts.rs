//! Committed chapters in a site's format, and the sensitive words in them.

use maud::{DOCTYPE, PreEscaped, html};

use crate::book::{Code, Reader, Result};
use crate::features::check::word_lists;
use crate::features::documents::without_heading;
use crate::features::transfer::restarts;
use crate::manuscript::{Post, Site, published_name};
use crate::msg;
use crate::rules::{WordLists, WordUse};
use crate::store::projection::{Chapter, Document};
use crate::store::workspace::file_stem;
use crate::story::{ChapterName, ChapterRange, DocumentKey, Origin, Position};

pub struct Prepared {
    pub name: ChapterName,
    pub post: Post,
    pub words: u32,
    pub is_published: bool,
    pub has_draft: bool,
    /// Whether there is any list to check it against.
    pub has_lists: bool,
    /// The title and the text as the site's readers get them. `sensitive` has places in this.
    pub checked: String,
    pub sensitive: Vec<WordUse>,
}

pub struct WordCheck {
    /// How many chapters were checked.
    pub count: usize,
    pub found: Vec<(ChapterName, Vec<WordUse>)>,
}

pub struct Download {
    pub file_name: String,
    pub media_type: &'static str,
    pub text: String,
}

struct Preparer<'b> {
    book: &'b Reader<'b>,
    site: Site,
    restarts: Vec<u32>,
    lists: WordLists,
}

impl<'b> Preparer<'b> {
    fn new(book: &'b Reader, site: Site, lists: WordLists) -> Result<Self> {
        Ok(Self { book, site, restarts: restarts(book)?, lists })
    }

    fn prepare(&self, chapter: Chapter) -> Result<Prepared> {
        let (book, slot) = (self.book, &chapter.slot);
        let Some(Document { info, text }) = book.document(&DocumentKey::Text(slot.id))? else {
            return Err(book.not_committed(&slot.name)?);
        };
        // An edit by hand may have left a heading in the text.
        let (text, title) = match info.origin {
            Origin::Imported => (text, chapter.head.title.clone()),
            _ => without_heading(&slot.name, &text, chapter.head.title.as_deref()),
        };
        let (name, language) = (published_name(&slot.name, &self.restarts), book.meta.language);
        let post = self.site.post(&name, &title.unwrap_or_default(), &text, language);
        let checked = format!("{}\n{}", post.title, post.text);
        Ok(Prepared {
            sensitive: self.lists.uses_in(&checked),
            checked,
            has_lists: !self.lists.0.is_empty(),
            post,
            words: chapter.words(language),
            is_published: chapter.locked,
            has_draft: book.db.document_info(&DocumentKey::Draft(slot.id))?.is_some(),
            name: chapter.slot.name,
        })
    }
}

/// Also returns the chapter after it, if that is committed.
pub fn prepare(
    book: &Reader,
    name: &ChapterName,
    site: Site,
) -> Result<(Prepared, Option<ChapterName>)> {
    let chapter = book.committed(name)?;
    let [_, next] = book.db.readable_around(chapter.slot.position, Position::END)?;
    let next = next.map(|id| book.db.chapter_by_id(id)).transpose()?;
    let prepared = Preparer::new(book, site, word_lists(book)?)?.prepare(chapter)?;
    Ok((prepared, next.filter(|next| next.revision > 0).map(|next| next.slot.name)))
}

/// With no `ranges`, those that are not published yet.
fn chapters_within(book: &Reader, ranges: Option<&[ChapterRange]>) -> Result<Vec<Chapter>> {
    let mut chapters = Vec::new();
    for chapter in book.db.chapters()? {
        let is_wanted =
            ranges.map_or(Ok(!chapter.locked), |it| book.is_within(&chapter.slot, it))?;
        if is_wanted && chapter.revision > 0 && !chapter.slot.is_canon() {
            chapters.push(chapter);
        }
    }
    if chapters.is_empty() { Err(book.nothing_in_range()?) } else { Ok(chapters) }
}

pub fn sensitive_chapters(
    book: &Reader,
    ranges: Option<&[ChapterRange]>,
    site: Site,
) -> Result<WordCheck> {
    let preparer = Preparer::new(book, site, word_lists(book)?)?;
    if preparer.lists.0.is_empty() {
        return Err(Code::NotFound.with_message(msg!("word-lists-missing")));
    }
    let chapters = chapters_within(book, ranges)?;
    let (count, mut found) = (chapters.len(), Vec::new());
    for chapter in chapters {
        let _turn = book.take_turn();
        let Prepared { name, sensitive, .. } = preparer.prepare(chapter)?;
        found.extend((!sensitive.is_empty()).then_some((name, sensitive)));
    }
    Ok(WordCheck { count, found })
}

/// One file: HTML for a site that keeps emphasis, and else plain text.
pub fn download(book: &Reader, ranges: Option<&[ChapterRange]>, site: Site) -> Result<Download> {
    let preparer = Preparer::new(book, site, WordLists::default())?;
    let (mut posts, mut names) = (Vec::new(), Vec::new());
    for chapter in chapters_within(book, ranges)? {
        let Prepared { name, post, .. } = preparer.prepare(chapter)?;
        posts.push(post);
        names.extend(name.number());
    }
    let span = names.first().zip(names.last()).map(|(first, last)| format!(" {first}-{last}"));
    let stem = format!("{}{} {site}", file_stem(&book.meta.title), span.unwrap_or_default());
    if posts.iter().all(|post| post.html.is_none()) {
        let chapters = posts.iter().map(|post| format!("{}\n\n{}\n", post.heading, post.text));
        return Ok(Download {
            file_name: format!("{stem}.txt"),
            media_type: "text/plain; charset=utf-8",
            text: Vec::from_iter(chapters).join("\n\n"),
        });
    }
    let page = html! {
        (DOCTYPE)
        meta charset="utf-8";
        title { (book.meta.title) }
        @for post in posts { h2 { (post.heading) } (PreEscaped(post.html.unwrap_or_default())) }
    };
    let (file_name, text) = (format!("{stem}.html"), page.into_string());
    Ok(Download { file_name, media_type: "text/html; charset=utf-8", text })
}
