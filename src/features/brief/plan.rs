//! Where the chapter stands in its volume and part, and what the pace asks for.

use super::{BriefBuilder, Extract};
use crate::book::Result;
use crate::msg;
use crate::prose::plans_for;
use crate::story::{
    Board, ChapterRange, Division, DocumentKey, HookStrength, Threshold, Tier, Turn,
};
use crate::text::{Argument, Message};

const MAX_BOARD_LINES: usize = 12;
/// Of each tier.
const MAX_SUMMARIES: usize = 6;

impl BriefBuilder<'_> {
    pub fn plan(&self) -> Result<Vec<Message>> {
        let mut plan = Vec::new();
        for division in
            [self.db().divisions(Tier::Volume)?, self.db().divisions(Tier::Part)?].concat()
        {
            if let Some(range) = division.range.filter(|range| range.contains(self.number)) {
                plan.extend(self.place_in(&division, range)?);
            }
        }
        plan.extend(
            self.snapshot.red_lines()?.into_iter().map(|line| msg!("todo-pacing", line = line)),
        );
        plan.extend(self.hook_advice());
        if let Some(last) = self.db().last_possible_payoff(self.snapshot.at)? {
            let count = self.snapshot.number.saturating_sub(last);
            let is_late = count >= self.book().meta.options.threshold(Threshold::PayoffEvery);
            plan.extend(is_late.then(|| msg!("brief-payoff-due", count = count)));
        }
        Ok(plan)
    }

    fn place_in(&self, division: &Division, range: ChapterRange) -> Result<Vec<Message>> {
        let (place, count) = (self.number - range.first + 1, range.last - range.first + 1);
        let name = match &division.title {
            Some(title) => msg!("with-aside", name = division.label(), aside = title),
            None => division.label(),
        };
        let mut lines = vec![msg!("brief-place", division = name, place = place, count = count)];
        let left = count - place;
        if division.tier == Tier::Volume {
            let board = division.board.as_deref().cloned().unwrap_or_default();
            lines.push(phase(self.number, range, &board));
            lines.extend(place_on(&board, self.number, range));
            let outline =
                self.db().text(&DocumentKey::Volume(division.number))?.unwrap_or_default();
            let planned = plans_for(&outline, self.number).into_iter().take(MAX_BOARD_LINES);
            lines.extend(planned.map(|line| msg!("brief-board", line = line)));
        } else if left < self.book().meta.options.threshold(Threshold::PartCountdown) {
            lines.push(msg!("todo-countdown", number = division.number, left = left + 1));
        }
        // A hook says how its division ends, which is a plan for a later chapter until then.
        let hook = division.hook.as_ref().filter(|_| left == 0);
        lines.extend(hook.map(|hook| msg!("brief-closing-hook", hook = hook)));
        Ok(lines)
    }

    /// Given one chapter before the gate would remark on it.
    fn hook_advice(&self) -> Option<Message> {
        let count =
            self.book().meta.options.threshold(Threshold::HookRunLength).max(3) as usize - 1;
        let hooks = self.recent.get(..count)?.iter().map(|chapter| chapter.head.hook.as_ref());
        let hooks: Vec<_> = hooks.collect::<Option<_>>()?;
        let kind = hooks.first()?.kind;
        if hooks.iter().all(|hook| hook.strength == Some(HookStrength::Weak)) {
            return Some(msg!("brief-hooks-weak", count = count));
        }
        (hooks.iter().all(|hook| hook.kind == kind))
            .then(|| msg!("brief-hooks-alike", count = count, kind = kind))
    }

    pub fn division_summaries(&self) -> Result<Vec<Extract>> {
        let mut summaries = Vec::new();
        for tier in [Tier::Volume, Tier::Part] {
            let divisions = self.db().divisions(tier)?.into_iter().rev();
            let over = divisions.filter(|division| division.is_over_by(self.snapshot.number));
            for key in over.take(MAX_SUMMARIES).map(|division| division.summary_key()) {
                if let Some(text) = self.db().text(&key)? {
                    summaries.push(Extract { label: self.book().label(&key)?.into(), text });
                }
            }
        }
        Ok(summaries)
    }
}

/// What a volume does in chapter `number`: by its board, or else by the usual proportions.
fn phase(number: u32, range: ChapterRange, board: &Board) -> Message {
    let (place, count) = (number - range.first + 1, range.last - range.first + 1);
    let planned = |turn: &Option<Turn>| turn.as_ref()?.chapter;
    let midpoint = planned(&board.midpoint).unwrap_or(range.first + count.div_ceil(2) - 1);
    let climax = planned(&board.climax);
    match place * 100 / count {
        _ if place == count => msg!("phase-close"),
        _ if place == 1 => msg!("phase-start"),
        _ if climax == Some(number) => msg!("phase-climax"),
        _ if climax.is_some_and(|climax| climax < number) => msg!("phase-aftermath"),
        _ if number == midpoint => msg!("phase-midpoint"),
        0..=10 if number < midpoint => msg!("phase-start"),
        _ if number < midpoint => msg!("phase-build"),
        85.. if climax.is_none() => msg!("phase-climax"),
        _ => msg!("phase-tighten"),
    }
}

/// Of a later turn it gives only the distance, since what happens there has not happened.
fn place_on(board: &Board, number: u32, range: ChapterRange) -> Vec<Message> {
    let points = board.turning_points();
    let line = |label: Message, value: Argument| msg!("labelled", label = label, value = value);
    let start = board.start.iter().filter(|_| number == range.first);
    let current = points.iter().filter(|(_, turn)| turn.chapter == Some(number));
    let next = points.iter().find_map(|(kind, turn)| {
        let count = turn.chapter?.checked_sub(number).filter(|count| *count > 0)?;
        Some(msg!("brief-next-turn", kind = *kind, count = count))
    });
    let climax = board.climax.as_ref().and_then(|turn| turn.chapter).unwrap_or(range.last);
    let payoffs = board.payoffs.iter().filter(|list| number >= climax && !list.is_empty());
    let mysteries = board.mysteries.iter().filter(|list| number == range.last && !list.is_empty());
    (start.map(|text| line(msg!("board-start"), text.into())))
        .chain(board.promise.iter().map(|text| line(msg!("board-promise"), text.into())))
        .chain(current.map(|(kind, turn)| msg!("brief-turn", kind = *kind, event = &turn.event)))
        .chain(next)
        .chain(payoffs.map(|list| line(msg!("board-payoffs"), list.clone().into())))
        .chain(mysteries.map(|list| line(msg!("board-mysteries"), list.clone().into())))
        .collect()
}
