//! How things stand now, from the cards or the prose, whichever is later.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use super::BriefBuilder;
use super::cast::Cast;
use super::outdated::CurrentRank;
use crate::book::Result;
use crate::features::query::{CharacterView, DeadlineView, StatementView};
use crate::features::stated::{MAX_RANK_AGE, Placed, Prose};
use crate::msg;
use crate::statements::{Rank, Topic, currency};
use crate::story::{Attribute, ChapterName, EntityId, Position, Status};
use crate::text::{Message, name_key, shorten};

/// Of the names of the last chapters, this many may be people's.
const MAX_NAMES: usize = 20;
const MAX_WITHOUT_CARD: usize = 5;
/// Panels and balances are given for this many people, the viewpoint first.
const MAX_WITH_FIGURES: usize = 2;
const MAX_DEADLINES: usize = 4;
/// In chapters. An older figure has most likely changed unread.
const MAX_PANEL_AGE: u32 = 30;
const MAX_BALANCE_AGE: u32 = 12;
const MAX_DATE_AGE: u32 = 10;
/// Fewer lines than this are a notice and no panel.
const MIN_PANEL_LINES: usize = 3;
/// Of somebody's last few sentences the longest is quoted, since the very last may say nothing.
const LAST_ACTIONS: usize = 3;
const MAX_QUOTE_LEN: usize = 160;

#[derive(Default)]
pub struct Present {
    /// What the prose adds to the line of each person, those with a card first and in the cast's order.
    pub people: Vec<(String, Vec<Message>)>,
    /// The clock, the deadlines, the panels and the balances.
    pub lines: Vec<Message>,
    /// Each card or setting that the story has left behind.
    pub conflicts: Vec<Message>,
    pub ranks: Vec<CurrentRank>,
    /// The people whose rank `conflicts` already speaks of.
    pub corrected: BTreeSet<String>,
}

impl BriefBuilder<'_> {
    /// Corrects the cards of `cast` where later prose disagrees. `ending` is quoted elsewhere in the brief.
    pub fn present(&self, cast: &mut Cast, ending: &str) -> Result<Present> {
        let prose = self.snapshot.prose()?;
        let mut present = Present { lines: self.time(&prose)?, ..Present::default() };
        let uncarded = self.uncarded(&prose, cast)?;
        let mut figures = 0..MAX_WITH_FIGURES;
        for (card, &id) in cast.cards.iter_mut().zip(&cast.ids) {
            let names = card.names();
            let mut parts = Vec::from_iter(self.settle_rank(&prose, card, id, &mut present)?);
            if card.status == Status::Active {
                let placed = card.since.get(&Attribute::Location);
                parts.extend(self.last_seen(&prose, &names, placed, ending)?);
            }
            if figures.next().is_some() {
                present.lines.extend(panel(&prose, &names)?);
                self.settle_balances(&prose, &names, Some(card), &mut present)?;
            }
            present.tidy(card);
            present.people.push((card.name.clone(), parts));
        }
        for (place, names) in uncarded.into_iter().enumerate() {
            let rank = prose.rank(&names)?.filter(|rank| place == 0 || self.is_recent(rank));
            let mut parts = Vec::from_iter(rank.as_ref().map(dated_figure));
            present.ranks.extend(rank.and_then(|rank| current_rank(&names, &rank)));
            parts.extend(self.last_seen(&prose, &names, None, ending)?);
            if figures.next().is_some() {
                present.lines.extend(panel(&prose, &names)?);
                self.settle_balances(&prose, &names, None, &mut present)?;
            }
            present.people.extend(names.into_iter().next().map(|name| (name, parts)));
        }
        Ok(present)
    }

    fn time(&self, prose: &Prose<'_>) -> Result<Vec<Message>> {
        let mut clock = prose.clock()?;
        clock.retain(|time| time.dated.number + MAX_DATE_AGE >= self.snapshot.number);
        let times = clock.iter().map(|time| dated(&time.dated.value, &time.slot.name));
        let times: Vec<_> = times.collect();
        let clock = (!times.is_empty())
            .then(|| msg!("labelled", label = msg!("label-story-clock"), value = times));
        let deadlines = prose.deadlines()?.into_iter().map(DeadlineView::from);
        let deadlines = deadlines.filter(|it| it.days_left[1] >= 0).map(|it| it.summary());
        Ok(clock.into_iter().chain(deadlines.take(MAX_DEADLINES)).collect())
    }

    /// The names of people with no card: the lead, and those whom the outline names. If it names nobody, those of the previous chapter.
    fn uncarded(&self, prose: &Prose<'_>, cast: &mut Cast) -> Result<Vec<Vec<String>>> {
        let planned = name_key(if self.has_outline { self.about } else { "" });
        let is_planned = |name: &String| planned.contains(&name_key(name));
        let mut names = prose.recent.clone();
        names.sort_by_cached_key(|total| {
            (!is_planned(&total.uses.name), Reverse(total.uses.mentions))
        });
        names.truncate(MAX_NAMES);
        let people = prose.people(names)?;
        let names_anybody = people.iter().any(|known| known.names().iter().any(is_planned));
        let previous = self.recent.first().map(|chapter| chapter.slot.position);
        let has_lead = self.db().protagonist(self.snapshot.at)?.is_some();
        let mut found = Vec::new();
        for (place, known) in people.iter().enumerate().filter(|(_, known)| known.id.is_none()) {
            let is_on_stage = match names_anybody || cast.is_planned {
                true => known.names().iter().any(is_planned),
                false => Some(known.person.last) >= previous,
            };
            if is_on_stage || (place == 0 && !has_lead) {
                found.push(known.names());
            }
        }
        // Somebody who has no card is no stranger if an earlier chapter names them.
        let mut strangers = Vec::new();
        for name in cast.strangers.drain(..) {
            let is_found = found.iter().any(|names: &Vec<String>| names.contains(&name));
            if !self.db().is_name_used(&name, self.snapshot.at)? {
                strangers.push(name);
            } else if !is_found {
                found.push(vec![name]);
            }
        }
        cast.strangers = strangers;
        found.truncate(MAX_WITHOUT_CARD);
        Ok(found)
    }

    /// Puts a later rank of the prose on `card`, or returns it if it is on another ladder than the card's.
    fn settle_rank(
        &self,
        prose: &Prose<'_>,
        card: &mut CharacterView,
        id: EntityId,
        present: &mut Present,
    ) -> Result<Option<Message>> {
        let (names, on_card) = (card.names(), Rank::parse(&card.realm));
        let since = card.since.get(&Attribute::Realm).cloned();
        let stated = self.snapshot.if_fresher(prose.rank(&names)?, Some(id))?;
        let stated = stated
            .filter(|rank| self.is_recent(rank) || card.protagonist || !card.realm.is_empty());
        let Some(now) = stated.as_ref().and_then(|stated| current_rank(&names, stated)) else {
            let declared = on_card.zip(since).filter(|(_, since)| *since != ChapterName::CANON);
            let value = card.realm.clone();
            present.ranks.extend(declared.map(|(rank, chapter)| CurrentRank {
                names,
                rank,
                value,
                chapter,
            }));
            return Ok(stated.as_ref().map(dated_figure));
        };
        present.ranks.push(now.clone());
        let on_ladder = on_card.filter(|rank| rank.ladder == now.rank.ladder);
        let is_same = |rank: &Rank| rank.compare(&now.rank) == Some(Ordering::Equal);
        match on_ladder.filter(|_| since.is_some()) {
            None if !card.realm.is_empty() => return Ok(stated.as_ref().map(dated_figure)),
            // A realm with no stage says less than the card.
            Some(rank) if is_same(&rank) && rank.stage.is_some() && now.rank.stage.is_none() => {
                return Ok(None);
            }
            Some(rank) if !is_same(&rank) => {
                present.corrected.insert(card.name.clone());
                let source = msg!("brief-card-of", name = &card.name);
                present.conflicts.push(now.against(source, &card.realm));
            }
            _ => {}
        }
        card.realm = now.value;
        card.since.insert(Attribute::Realm, now.chapter);
        Ok(None)
    }

    fn is_recent(&self, rank: &Placed) -> bool {
        rank.dated.number + MAX_RANK_AGE >= self.snapshot.number
    }

    /// One of the last sentences that name somebody, unless a card has `placed` them since.
    fn last_seen(
        &self,
        prose: &Prose<'_>,
        names: &[String],
        placed: Option<&ChapterName>,
        ending: &str,
    ) -> Result<Option<Message>> {
        let placed = placed.map(|chapter| self.position_of(chapter)).transpose()?;
        if placed.is_some() && placed >= self.recent.first().map(|last| last.slot.position) {
            return Ok(None);
        }
        let seen = prose.sighting(names, self.snapshot.at)?;
        let Some(seen) = seen.filter(|seen| Some(seen.position) > placed) else { return Ok(None) };
        let redactor = &self.snapshot.redactor;
        let actions = seen.actions.iter().rev().take(LAST_ACTIONS);
        let last = actions.map(|span| seen.text[span.clone()].trim()).max_by_key(|it| it.len());
        let last =
            last.filter(|last| !ending.contains(last) && !redactor.gives_away(&names[0], last));
        let (chapter, quote) = (&seen.chapter, last.map(|last| shorten(last, MAX_QUOTE_LEN)));
        Ok(quote.map(|quote| msg!("brief-last-seen", chapter = chapter, quote = quote)))
    }

    /// Gives one line of somebody's balances, each from the card or the prose, and takes them off the card.
    fn settle_balances(
        &self,
        prose: &Prose<'_>,
        names: &[String],
        card: Option<&mut CharacterView>,
        present: &mut Present,
    ) -> Result<()> {
        let mut stated = prose.latest(names, Topic::Balance, MAX_BALANCE_AGE)?;
        let (name, mut figures) = (&names[0], Vec::new());
        for declared in card.map(|card| std::mem::take(&mut card.quantities)).unwrap_or_default() {
            let key = currency(&declared.name).map_or(name_key(&declared.name), str::to_owned);
            let (at, value) = (
                self.position_of(&declared.last_chapter)?,
                format!("{} {}", declared.name, declared.balance),
            );
            stated.retain(|sum| sum.dated.key != key || sum.slot.position > at);
            let Some(later) = stated.iter().find(|sum| sum.dated.key == key) else {
                figures.push(dated(&value, &declared.last_chapter));
                continue;
            };
            if later
                .dated
                .amount
                .is_some_and(|sum| !(sum.low..=sum.high).contains(&declared.balance))
            {
                let (source, now) = (
                    msg!("brief-card-of", name = name),
                    dated(&later.dated.value, &later.slot.name),
                );
                present.conflicts.push(msg!(
                    "brief-outdated",
                    source = source,
                    was = value,
                    name = name,
                    now = now
                ));
            }
        }
        figures.extend(stated.iter().map(|sum| dated(&sum.dated.value, &sum.slot.name)));
        present.lines.extend(
            (!figures.is_empty()).then(|| msg!("brief-balances", name = name, figures = figures)),
        );
        Ok(())
    }

    fn position_of(&self, chapter: &ChapterName) -> Result<Position> {
        Ok(self.db().chapter(chapter)?.map_or(Position::CANON, |chapter| chapter.slot.position))
    }
}

/// Somebody's last status panel, with its later changes: a line for each chapter, the latest first.
fn panel(prose: &Prose<'_>, names: &[String]) -> Result<Vec<Message>> {
    let lines = prose.latest(names, Topic::Panel, MAX_PANEL_AGE)?;
    let chapters = Vec::from_iter(lines.chunk_by(|one, next| one.slot.id == next.slot.id).rev());
    let whole = chapters.iter().position(|lines| lines.len() >= MIN_PANEL_LINES);
    let by_chapter = chapters.into_iter().take(whole.unwrap_or(0) + 1).map(|lines| {
        let figures = lines.iter().map(|line| StatementView::from(line.clone()).figure());
        let figures: Vec<_> = figures.collect();
        msg!("brief-panel", name = &names[0], chapter = &lines[0].slot.name, figures = figures)
    });
    Ok(by_chapter.collect())
}

fn current_rank(names: &[String], stated: &Placed) -> Option<CurrentRank> {
    let (rank, value) = (Rank::of(&stated.dated)?, stated.dated.value.clone());
    Some(CurrentRank { names: names.to_vec(), rank, value, chapter: stated.slot.name.clone() })
}

fn dated_figure(stated: &Placed) -> Message {
    msg!(
        "with-aside",
        name = StatementView::from(stated.clone()).figure(),
        aside = &stated.slot.name
    )
}

pub fn dated(value: &str, chapter: &ChapterName) -> Message {
    msg!("with-aside", name = value, aside = chapter)
}
