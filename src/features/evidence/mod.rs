//! Evidence for a second reading: the earlier passages that a chapter could contradict.
//!
//! `claims` picks the chapter's checkable sentences. `candidates` finds passages for them in the
//! index, and `leads` adds those of their statements and their meaning. `scoring` weighs each
//! sentence of those passages, and `packing` fills the budget.

mod candidates;
mod claims;
mod cues;
mod leads;
mod packing;
mod pool;
mod scoring;
mod sentences;
mod terms;
mod wording;

pub use wording::Excerpt;

use crate::book::{Reader, Result};
use crate::store::search::View;
use crate::story::{ChapterName, Slot, Threshold};
use crate::text::Language;
use claims::Chapter;
use cues::CueFinder;
use packing::Packer;
use pool::Pool;
use terms::Terms;

/// The answer to a doubt stops here, and is not padded to fill the budget.
const MIN_CHANCE_FOR_DOUBT: f32 = 0.0005;
/// In bytes.
const MAX_NAME_LEN: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The most characters of all the passages together.
    pub budget: Option<usize>,
    /// If there are any, the evidence is for these claims alone, and has more context.
    pub doubts: Vec<String>,
}

#[derive(Default)]
pub struct Evidence {
    /// In the order of the text.
    claims: Vec<String>,
    /// The chapter's first sentence, which the end of the chapter before bears on.
    opening: String,
    /// The most useful first, so that a reply with less room can drop the last.
    picks: Vec<Pick>,
    /// The doubts that name something which no earlier chapter mentions.
    pub unmentioned: Vec<String>,
}

/// One earlier sentence.
struct Pick {
    /// Its number in story order.
    index: usize,
    chapter: ChapterName,
    /// What lies between it and the sentence with the number before, if it follows that one.
    gap: Option<String>,
    text: String,
    /// `None` for the end of the previous chapter.
    claim: Option<usize>,
}

/// The evidence for `text`, from the chapters before `slot`.
pub fn gather(book: &Reader, slot: &Slot, text: &str, request: &Request) -> Result<Evidence> {
    let (at, language) = (slot.position.before(), book.meta.language);
    let search_index = book.search_index(None)?;
    let view = search_index.index.prose_up_to(at);
    let corpus = view.corpus();
    if corpus.passage_count() == 0 {
        return Ok(Evidence::default());
    }
    let reading = book.db.reading(text);
    let chapter = Chapter::new(text, &reading.statements, CueFinder::of(language));
    let has_doubts = !request.doubts.is_empty();
    let claims = if has_doubts { chapter.doubted(&request.doubts) } else { chapter.claims() };

    let terms = Terms::of(book, at, (&corpus, view.analyzer()), &claims, &reading.names)?;
    let leads = leads::leads(book, at, &corpus, &claims, &reading.names)?;
    let passages = candidates::candidates(&corpus, &claims, &terms, &leads);
    let pool = Pool::read(book, &corpus, &passages, &terms)?;
    let worth = scoring::worth(
        &pool,
        &claims,
        &terms,
        &leads,
        if has_doubts { MIN_CHANCE_FOR_DOUBT } else { 0.0 },
    );

    let mut packer = Packer::new(&pool, budget(book, request));
    if !has_doubts {
        packer.take_ending();
    }
    packer.take_best(&worth, has_doubts.into());
    Ok(Evidence {
        claims: claims.iter().map(|claim| claim.text.to_owned()).collect(),
        opening: chapter.opening().to_owned(),
        picks: packer.picks,
        unmentioned: unmentioned(&view, &request.doubts)?,
    })
}

/// A whole sentence is seldom in the book twice, so only a short doubt is taken for a name.
fn unmentioned(prose: &View<'_>, doubts: &[String]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for doubt in doubts.iter().filter(|doubt| doubt.len() <= MAX_NAME_LEN) {
        let terms = prose.analyzer().spelling(doubt);
        if !terms.is_empty() && prose.texts_with_all(&terms)?.is_empty() {
            found.push(doubt.clone());
        }
    }
    Ok(found)
}

fn budget(book: &Reader, request: &Request) -> usize {
    let usual = book.meta.options.threshold(Threshold::EvidenceChars) as usize;
    // About the same number of tokens.
    let usual = if book.meta.language == Language::English { usual * 5 / 2 } else { usual };
    request.budget.unwrap_or(usual)
}
