//! What the outline calls to mind: earlier passages, settings, secrets and debts.

use foldhash::HashSet;

use super::debts::Debts;
use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::features::search;
use crate::i18n::Redactor;
use crate::prose::{Span, is_style_guide, sentences};
use crate::store::search::{Query, Related, Standard, around, excerpt};
use crate::story::{DocumentKey, EntityId, SourceKey};

const MAX_PASSAGES: usize = 4;
/// Of those, the ones that rest on a single word, used once.
const MAX_DOUBTFUL: usize = 2;
const SURE: f32 = 1.2;
/// Besides those, when there are embeddings.
const MAX_BY_MEANING: usize = 2;
const MAX_SECTIONS: usize = 4;
const MAX_ENTRIES: usize = 5;

/// One very rare word is enough: that is how a thing from long ago comes back.
const PROSE: Standard = Standard { rarity: 0.4, total: 0.85, counts_people: true, is_varied: true };
const SETTING: Standard =
    Standard { rarity: 0.3, total: 1.2, counts_people: true, is_varied: true };
/// Most secrets name the lead, so a person alone is no reason to list one.
const ENTRY: Standard =
    Standard { rarity: 0.3, total: 0.5, counts_people: false, is_varied: false };

#[derive(Default)]
pub struct Recall {
    /// Each with the cues that found it.
    passages: Vec<(Extract, Query)>,
    near: Vec<Extract>,
    pub settings: Vec<(String, Span)>,
    pub secrets: Vec<EntityId>,
    pub debts: Vec<EntityId>,
}

impl BriefBuilder<'_> {
    pub fn recall(&self) -> Result<Recall> {
        if self.about.trim().is_empty() {
            return Ok(Recall::default());
        }
        let (book, at, language) = (self.book(), self.snapshot.at, self.book().meta.language);
        let search_index = book.search_index(None)?;
        let index = &search_index.index;
        let view = index.view(|key, position| match key {
            SourceKey::Document(DocumentKey::Setting(name)) => !is_style_guide(name, language),
            SourceKey::Secret(id) => position <= at && !self.snapshot.redactor.hides(*id),
            SourceKey::Document(DocumentKey::Text(_)) | SourceKey::Debt(_) => position <= at,
            _ => false,
        });
        let (people, things): (Vec<_>, Vec<_>) =
            self.scan.mentions().iter().partition(|(_, meaning)| meaning.person().is_some());
        let [people, things] = [people, things]
            .map(|mentions| mentions.into_iter().map(|(span, _)| span.clone()).collect::<Vec<_>>());
        let cues = view.cues(self.about, index.analyzer(), language, (&people, &things))?;

        let mut recall = Recall::default();
        // Twice as many, since some are in the brief already or may not be shown.
        let mut doubtful = 0;
        // An ending has too many words that the chapter will not be about.
        let limit = if self.has_outline { 2 * MAX_PASSAGES } else { 0 };
        for Related { key, span, score, query } in cues.in_prose(&PROSE, limit)? {
            doubtful += usize::from(score < SURE);
            if doubtful > MAX_DOUBTFUL {
                break;
            }
            let found = self.passage(key, span, |passage| excerpt(passage, &query))?;
            recall.passages.extend(found.map(|extract| (extract, query)));
        }
        let outline = SourceKey::Document(DocumentKey::Outline(self.chapter.slot.id));
        let near = index.id_of(&outline).map(|id| search::near_text(book, &view, id));
        let near = near.into_iter().flatten().filter(|near| near.key.chapter().is_some());
        for near in near.take(MAX_BY_MEANING) {
            let found = self.passage(near.key, near.span, |passage| Some(around(passage, 0..0)))?;
            recall.near.extend(found);
        }
        let is_setting =
            |key: &SourceKey| matches!(key, SourceKey::Document(DocumentKey::Setting(_)));
        let is_secret = |key: &SourceKey| matches!(key, SourceKey::Secret(_));
        let open: HashSet<EntityId> = self.open_debts.iter().map(|(id, _)| *id).collect();
        let is_open = |key: &SourceKey| matches!(key, SourceKey::Debt(id) if open.contains(id));
        let related = (cues.elsewhere(&SETTING, limit.min(MAX_SECTIONS), is_setting)?.into_iter())
            .chain(cues.elsewhere(&ENTRY, MAX_ENTRIES, is_secret)?)
            .chain(cues.elsewhere(&ENTRY, MAX_ENTRIES, is_open)?);
        for Related { key, span, .. } in related {
            match key {
                SourceKey::Document(DocumentKey::Setting(name)) => {
                    recall.settings.push((name.clone(), span));
                }
                SourceKey::Secret(id) => recall.secrets.push(*id),
                SourceKey::Debt(id) => recall.debts.push(*id),
                _ => {}
            }
        }
        Ok(recall)
    }

    /// Even the place of a hidden secret would be a hint, so an excerpt with one is not shown.
    fn passage(
        &self,
        key: &SourceKey,
        span: Span,
        cut: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<Extract>> {
        let Some(id) = key.chapter() else { return Ok(None) };
        let text = self.db().text(&DocumentKey::Text(id))?.unwrap_or_default();
        let shown = cut(&self.snapshot.redactor.redact_part("", &text, span));
        let Some(text) = shown.filter(|text| !text.contains(Redactor::MARK)) else {
            return Ok(None);
        };
        let slot = self.db().chapter_by_id(id)?.slot;
        Ok(Some(Extract { label: (&slot.name).into(), text }))
    }
}

impl Recall {
    /// The best first, without those that the brief has elsewhere.
    pub fn passages_besides(self, debts: &Debts, ending: &str) -> Vec<Extract> {
        let planted = debts.listed.iter().filter_map(|due| due.passage.as_deref());
        let mut quoted: String = planted.chain([ending]).collect();
        let mut unquoted = |extract: &Extract| {
            let new = sentences(&extract.text).filter(|sentence| !quoted.contains(sentence.trim()));
            let new: String = new.collect();
            quoted.push_str(&new);
            new
        };
        let by_words = self.passages.into_iter();
        let by_words =
            by_words.filter(|(extract, cues)| excerpt(&unquoted(extract), cues).is_some());
        let mut kept: Vec<_> = by_words.map(|(extract, _)| extract).take(MAX_PASSAGES).collect();
        kept.extend(
            self.near
                .into_iter()
                .filter(|extract| unquoted(extract).len() * 2 > extract.text.len()),
        );
        kept
    }
}
