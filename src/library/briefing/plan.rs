//! Where the chapter stands in its volume and part, and what the pace asks for.

use super::{Assignment, Extract};
use crate::library::Result;
use crate::msg;
use crate::prose::plans_for;
use crate::story::{ChapterRange, Division, DocumentKey, Figure, HookStrength, Tier};
use crate::text::Message;

const MOST_BOARD_LINES: usize = 12;
/// Of each tier.
const MOST_SUMMARIES: usize = 6;

impl Assignment<'_> {
    pub(super) fn plan(&self) -> Result<Vec<Message>> {
        let mut plan = Vec::new();
        for division in
            [self.db().divisions(Tier::Volume)?, self.db().divisions(Tier::Part)?].concat()
        {
            if let Some(range) = division.range.filter(|range| range.contains(self.number)) {
                plan.extend(self.place_in(&division, range)?);
            }
        }
        plan.extend(
            self.reading.red_lines()?.into_iter().map(|line| msg!("todo-pacing", line = line)),
        );
        plan.extend(self.hook_advice());
        let last_payoff = self.db().last_payoff(self.reading.at)?;
        if let Some(last) = last_payoff.map(|at| self.db().last_number(at)).transpose()? {
            let count = self.reading.number.saturating_sub(last);
            let is_late = count >= self.book().meta.options.figure(Figure::PayoffEvery);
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
            lines.push(phase(place, count));
            let outline =
                self.db().text(&DocumentKey::Volume(division.number))?.unwrap_or_default();
            let own = plans_for(&outline, self.number).into_iter().take(MOST_BOARD_LINES);
            lines.extend(own.map(|line| msg!("brief-board", line = line)));
        } else if left < self.book().meta.options.figure(Figure::PartCountdown) {
            lines.push(msg!("todo-countdown", number = division.number, left = left + 1));
        }
        // A hook says how its division ends, which is a plan for a later chapter until then.
        let hook = division.hook.as_ref().filter(|_| left == 0);
        lines.extend(hook.map(|hook| msg!("brief-closing-hook", hook = hook)));
        Ok(lines)
    }

    /// Given one chapter before the gate would remark on it.
    fn hook_advice(&self) -> Option<Message> {
        let count = self.book().meta.options.figure(Figure::HookRunLength).max(3) as usize - 1;
        let hooks = self.recent.get(..count)?.iter().map(|chapter| chapter.head.hook.as_ref());
        let hooks: Vec<_> = hooks.collect::<Option<_>>()?;
        let kind = hooks.first()?.kind;
        if hooks.iter().all(|hook| hook.strength == Some(HookStrength::Weak)) {
            return Some(msg!("brief-hooks-weak", count = count));
        }
        (hooks.iter().all(|hook| hook.kind == kind))
            .then(|| msg!("brief-hooks-alike", count = count, kind = kind))
    }

    pub(super) fn division_summaries(&self) -> Result<Vec<Extract>> {
        let mut summaries = Vec::new();
        for tier in [Tier::Volume, Tier::Part] {
            let divisions = self.db().divisions(tier)?.into_iter().rev();
            let over = divisions.filter(|division| division.is_over_by(self.reading.number));
            for key in over.take(MOST_SUMMARIES).map(|division| division.summary_key()) {
                if let Some(text) = self.db().text(&key)? {
                    summaries.push(Extract { label: self.book().label(&key)?.into(), text });
                }
            }
        }
        Ok(summaries)
    }
}

/// What a volume usually does in chapter `place` of `count`.
fn phase(place: u32, count: u32) -> Message {
    match place * 100 / count {
        _ if place == count => msg!("phase-close"),
        _ if place == 1 => msg!("phase-start"),
        _ if place == count.div_ceil(2) => msg!("phase-midpoint"),
        0..=10 => msg!("phase-start"),
        11..=50 => msg!("phase-build"),
        51..=84 => msg!("phase-tighten"),
        _ => msg!("phase-climax"),
    }
}
