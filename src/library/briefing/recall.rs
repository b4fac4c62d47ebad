//! What the outline calls to mind: earlier passages, settings, secrets and debts.

use super::debts::Debts;
use super::{Assignment, Extract};
use crate::library::{Result, Veil};
use crate::prose::{Span, is_style_guide, sentences};
use crate::search::{Related, Standard, around, excerpt};
use crate::story::{DocumentKey, EntityId, Position, SourceKey};
use crate::text::Message;

const MOST_PASSAGES: usize = 4;
/// Besides those, when there are embeddings.
const MOST_BY_MEANING: usize = 2;
const MOST_SECTIONS: usize = 4;
const MOST_ENTRIES: usize = 5;

/// One very rare word is enough: that is how a thing from long ago comes back.
const PROSE: Standard = Standard { rarity: 0.5, total: 0.85, counts_people: true, is_varied: true };
const SETTING: Standard =
    Standard { rarity: 0.3, total: 1.1, counts_people: true, is_varied: true };
/// Most secrets name the lead, so a person alone is no reason to list one.
const ENTRY: Standard =
    Standard { rarity: 0.3, total: 0.5, counts_people: false, is_varied: false };

#[derive(Default)]
pub struct Recall {
    passages: Vec<(Position, Extract)>,
    pub settings: Vec<(String, Span)>,
    pub secrets: Vec<EntityId>,
    pub debts: Vec<EntityId>,
}

impl Assignment<'_> {
    pub(super) fn recall(&self, notices: &mut Vec<Message>) -> Result<Recall> {
        if self.about.trim().is_empty() {
            return Ok(Recall::default());
        }
        let (book, at, language) = (self.book(), self.reading.at, self.book().meta.language);
        let searchable = book.searchable(None)?;
        let index = &searchable.index;
        let view = index.view(|key, position| match key {
            SourceKey::Document(DocumentKey::Setting(name)) => !is_style_guide(name, language),
            SourceKey::Secret(id) => position <= at && !self.reading.veil.hides(*id),
            SourceKey::Document(DocumentKey::Text(_)) | SourceKey::Debt(_) => position <= at,
            _ => false,
        });
        let (people, things): (Vec<_>, Vec<_>) =
            self.scan.mentions().iter().partition(|(_, meaning)| meaning.person().is_some());
        let [people, things] = [people, things]
            .map(|mentions| mentions.into_iter().map(|(span, _)| span.clone()).collect::<Vec<_>>());
        let cues = view.cues(self.about, index.analyzer(), language, (&people, &things))?;

        let mut recall = Recall::default();
        let previous = self.recent.first().map(|chapter| chapter.slot.id);
        let is_earlier = |key: &SourceKey| key.chapter().is_some_and(|id| Some(id) != previous);
        for Related { key, span, query } in cues.related(&PROSE, MOST_PASSAGES, is_earlier) {
            recall.passages.extend(self.passage(key, span, |passage| excerpt(passage, &query))?);
        }
        let outline = SourceKey::Document(DocumentKey::Outline(self.chapter.slot.id));
        let near = index.id_of(&outline).map(|id| book.near_text(&view, id, notices));
        let near = near.into_iter().flatten().filter(|near| is_earlier(near.key));
        for near in near.take(MOST_BY_MEANING) {
            let found = self.passage(near.key, near.span, |passage| Some(around(passage, 0..0)))?;
            let is_new = |(at, _): &(Position, _)| recall.passages.iter().all(|(own, _)| own != at);
            recall.passages.extend(found.filter(is_new));
        }
        let is_setting =
            |key: &SourceKey| matches!(key, SourceKey::Document(DocumentKey::Setting(_)));
        let is_secret = |key: &SourceKey| matches!(key, SourceKey::Secret(_));
        let open = self.db().open_debts(at)?;
        let is_open = |key: &SourceKey| matches!(key, SourceKey::Debt(id) if open.iter().any(|(own, _)| own == id));
        let related = (cues.related(&SETTING, MOST_SECTIONS, is_setting).into_iter())
            .chain(cues.related(&ENTRY, MOST_ENTRIES, is_secret))
            .chain(cues.related(&ENTRY, MOST_ENTRIES, is_open));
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

    /// Even the place of a hidden secret would be a hint, so a passage that has one is not shown.
    fn passage(
        &self,
        key: &SourceKey,
        span: Span,
        cut: impl Fn(&str) -> Option<String>,
    ) -> Result<Option<(Position, Extract)>> {
        let Some(id) = key.chapter() else { return Ok(None) };
        let text = self.db().text(&DocumentKey::Text(id))?.unwrap_or_default();
        let shown = text.get(span).and_then(|passage| cut(&self.reading.veil.cover(passage)));
        let Some(text) = shown.filter(|text| !text.contains(Veil::MARK)) else { return Ok(None) };
        let slot = self.db().chapter_by_id(id)?.slot;
        Ok(Some((slot.position, Extract { label: (&slot.name).into(), text })))
    }
}

impl Recall {
    /// The best first, without those that the debts quote already.
    pub fn passages_besides(self, debts: &Debts) -> Vec<Extract> {
        let is_quoted = |extract: &Extract| {
            let mut planted = debts.listed.iter().filter_map(|due| due.passage.as_ref());
            let longest = sentences(&extract.text).max_by_key(|own| own.len());
            planted.any(|passage| longest.is_some_and(|sentence| passage.contains(sentence.trim())))
        };
        self.passages
            .into_iter()
            .map(|(_, extract)| extract)
            .filter(|own| !is_quoted(own))
            .collect()
    }
}
