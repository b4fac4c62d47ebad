//! What the chapter has that the guide has a rule for.

use super::BriefBuilder;
use super::cast::Cast;
use super::debts::Debts;
use super::knowledge::Knowledge;
use crate::book::Result;
use crate::guide::Occasion;
use crate::prose::{Pattern, SceneContract};
use crate::story::{Threshold, Tier, Turn};

const FIRST_CHAPTERS: u32 = 3;

impl BriefBuilder<'_> {
    /// The most pressing first.
    pub fn occasions(
        &self,
        scene: &SceneContract<'_>,
        cast: &Cast,
        knowledge: &Knowledge,
        debts: &Debts,
    ) -> Result<Vec<Occasion>> {
        let meta = &self.book().meta;
        let volume = self.db().division_at(Tier::Volume, self.number)?;
        let board = volume.and_then(|volume| volume.board).unwrap_or_default();
        let is_now =
            |turn: Option<Turn>| turn.is_some_and(|turn| turn.chapter == Some(self.number));
        let asks_for = |kind| self.has_outline && scene.asks_for(kind, self.about, meta.language);
        let mut due = debts.listed.iter().filter_map(|due| due.debt.planned_payoff);
        let mut last_seen =
            cast.cards.iter().filter_map(|card| card.last_chapter.as_ref()?.number());
        let long = meta.options.threshold(Threshold::UnseenMention);
        let found = [
            (Occasion::FirstChapters, self.number <= FIRST_CHAPTERS),
            (Occasion::Reveal, !knowledge.to_reveal.is_empty()),
            (Occasion::Climax, is_now(board.climax)),
            (Occasion::Midpoint, is_now(board.midpoint)),
            (Occasion::Payoff, due.any(|due| due <= self.number)),
            (Occasion::Injury, cast.cards.iter().any(|card| !card.condition.is_empty())),
            (Occasion::Ignorance, !knowledge.unknown.is_empty()),
            (Occasion::Fight, asks_for(Pattern::FightScene)),
            (Occasion::Love, asks_for(Pattern::LoveScene)),
            (Occasion::HighPoint, asks_for(Pattern::HighPointScene)),
            (Occasion::Continuation, !self.recent.is_empty()),
            (
                Occasion::Secret,
                !knowledge.withheld.is_empty() || !scene.checked.forbidden.is_empty(),
            ),
            (Occasion::Planting, !scene.foreshadowing.is_empty()),
            (Occasion::Newcomer, !cast.strangers.is_empty()),
            (Occasion::Reentry, last_seen.any(|seen| seen > 0 && seen + long <= self.number)),
            (Occasion::Talk, asks_for(Pattern::TalkScene)),
            (Occasion::Lore, asks_for(Pattern::LoreScene)),
        ];
        Ok(found.into_iter().filter_map(|(occasion, arises)| arises.then_some(occasion)).collect())
    }
}
