//! Who is in the book, from its prose and its cards together.

use serde::Serialize;

use super::Snapshot;
use super::lines::{bold, joined, labelled};
use super::statements::StatementView;
use crate::book::Result;
use crate::features::stated::{Known, Placed, Prose};
use crate::i18n::Localizer;
use crate::msg;
use crate::prose::Class;
use crate::story::{Attribute, ChapterName, EntityId, EntityKind, List, Position};
use crate::text::{Argument, name_key};

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CastView {
    pub name: String,
    pub aliases: Vec<String>,
    pub gender: String,
    pub realm: String,
    /// Where that rank was declared or stated.
    pub realm_chapter: Option<ChapterName>,
    pub mentions: u32,
    pub first_chapter: Option<ChapterName>,
    pub last_chapter: Option<ChapterName>,
    pub on_file: bool,
}

impl CastView {
    pub fn line(&self, localizer: Localizer<'_>) -> String {
        let mentions = |first: &ChapterName, last: &ChapterName| match first == last {
            true => msg!("cast-mentions-in", count = self.mentions, chapter = first),
            false => msg!("cast-mentions", count = self.mentions, first = first, last = last),
        };
        let span = self.first_chapter.as_ref().zip(self.last_chapter.as_ref());
        joined([
            bold(localizer, &self.name),
            labelled(localizer, List::Aliases, self.aliases.clone()),
            (!self.gender.is_empty()).then(|| localizer.spell(Argument::Word(self.gender.clone()))),
            self.rank(localizer),
            span.map(|(first, last)| localizer.say(&mentions(first, last))),
            (!self.on_file).then(|| localizer.say(&msg!("cast-from-prose"))),
        ])
    }

    fn rank(&self, localizer: Localizer<'_>) -> Option<String> {
        let chapter = self.realm_chapter.as_ref()?;
        labelled(
            localizer,
            Attribute::Realm,
            msg!("with-aside", name = &self.realm, aside = chapter),
        )
    }
}

impl Snapshot<'_> {
    pub fn prose(&self) -> Result<Prose<'_>> {
        Prose::as_of(self.book, self.at, &[])
    }

    /// The most mentioned first, and last those who are only on file.
    pub fn cast(&self) -> Result<Vec<CastView>> {
        let prose = self.prose()?;
        let people = prose.everybody()?;
        let mut views = people
            .iter()
            .map(|known| self.cast_view(&prose, Some(known), known.id))
            .collect::<Result<Vec<_>>>()?;
        let mut unnamed = self.book.db.cast(self.at, u32::MAX)?;
        unnamed.retain(|id| people.iter().all(|known| known.id != Some(*id)));
        unnamed.sort_unstable();
        for id in unnamed {
            views.push(self.cast_view(&prose, None, Some(id))?);
        }
        Ok(views)
    }

    /// Somebody whom the prose calls `name`, and what it states of them now.
    pub fn in_prose(&self, name: &str) -> Result<Option<(CastView, Vec<StatementView>)>> {
        let prose = self.prose()?;
        let Some(known) = self.called(prose.everybody()?, name)? else { return Ok(None) };
        let stated = prose.present(&known.names())?.into_iter().map(Into::into).collect();
        Ok(Some((self.cast_view(&prose, Some(&known), known.id)?, stated)))
    }

    pub(super) fn called(&self, people: Vec<Known>, name: &str) -> Result<Option<Known>> {
        let on_file = self.book.db.identify(EntityKind::Character, name, self.at)?;
        let is_called = |known: &Known| {
            known.id.is_some_and(|id| on_file == [id])
                || known.names().iter().any(|other| name_key(other) == name_key(name))
        };
        Ok(people.into_iter().find(is_called))
    }

    /// A rank that the prose gives, unless the card of `id` has one from the same chapter or a later one.
    pub fn if_fresher(&self, rank: Option<Placed>, id: Option<EntityId>) -> Result<Option<Placed>> {
        let id = id.filter(|_| rank.is_some());
        let declared = id.map(|id| self.book.db.realm_declared_at(id, self.at)).transpose()?;
        Ok(rank.filter(|rank| declared.flatten() < Some(rank.slot.position)))
    }

    pub fn cast_view(
        &self,
        prose: &Prose<'_>,
        known: Option<&Known>,
        id: Option<EntityId>,
    ) -> Result<CastView> {
        let db = self.book.db;
        let card = id.map(|id| db.card(id, self.at)).transpose()?.flatten().unwrap_or_default();
        let mut names = Vec::from_iter(id.map(|id| db.name(id)).transpose()?);
        for name in
            card.list(List::Aliases).iter().cloned().chain(known.into_iter().flat_map(Known::names))
        {
            if names.iter().all(|other| name_key(other) != name_key(&name)) {
                names.push(name);
            }
        }
        let declared = card.attributes.get(&Attribute::Realm);
        let stated = self.if_fresher(prose.rank(&names)?, id)?;
        let (mut realm, realm_chapter) = stated
            .map(|rank| (rank.dated.statement.value, rank.slot.name))
            .or(declared.map(|(realm, since)| (realm.clone(), since.chapter.clone())))
            .map_or((String::new(), None), |(realm, chapter)| (realm, Some(chapter)));
        let by_pronouns = known
            .and_then(|known| known.person.gender)
            .map(|gender| if gender == Class::Male { "male" } else { "female" });
        let chapter = |pick: fn(&Known) -> Position| -> Result<Option<ChapterName>> {
            Ok(known
                .map(|known| db.chapter_at(pick(known)))
                .transpose()?
                .flatten()
                .map(|chapter| chapter.slot.name))
        };
        let name = if names.is_empty() { String::new() } else { names.remove(0) };
        names
            .iter_mut()
            .chain([&mut realm])
            .for_each(|value| self.redactor.redact_field(&name, value));
        Ok(CastView {
            aliases: names,
            gender: card
                .attribute(Attribute::Gender)
                .or(by_pronouns)
                .unwrap_or_default()
                .to_owned(),
            realm,
            realm_chapter,
            mentions: known.map_or(0, |known| known.person.mentions),
            first_chapter: chapter(|known| known.person.first)?,
            last_chapter: chapter(|known| known.person.last)?,
            on_file: id.is_some(),
            name,
        })
    }
}
