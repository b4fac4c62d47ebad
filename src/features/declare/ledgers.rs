//! Turning each field of `Deltas` into claims. Characters' cards are in `people`.

use super::{Declarer, Support};
use crate::book::Result;
use crate::msg;
use crate::story::facts::Deltas;
use crate::story::facts::debt::DebtDeltas;
use crate::story::facts::event::EventDelta;
use crate::story::facts::quantity::QuantityDelta;
use crate::story::facts::secret::{KnowledgeDelta, SecretDelta};
use crate::story::facts::term::TermDelta;
use crate::story::facts::world::WorldDelta;
use crate::story::{Canon, Claim, EntityId, EntityKind, Entries, Mode, Outcome, WorldList};

impl Declarer<'_> {
    pub(super) fn deltas(&mut self, deltas: &Deltas) -> Result<()> {
        self.terms(&deltas.terms)?;
        self.people(deltas)?;
        self.world(&deltas.world)?;
        self.timeline(&deltas.timeline)?;
        self.debts(&deltas.foreshadowing)?;
        self.secrets(&deltas.secrets)?;
        self.knowledge(&deltas.knowledge)?;
        self.quantities(&deltas.quantities)
    }

    fn world(&mut self, world: &WorldDelta) -> Result<()> {
        let before = self.slot.position.before();
        let none = Support::default();
        if !world.power_system.is_empty() {
            let tiers = world.power_system.iter().collect::<Entries>().as_slice().to_vec();
            let earlier = Canon::fold(self.db.power_system_facts(before)?).world;
            let mut later = earlier.clone();
            later.declare_ladder(&tiers);
            if later.power_system != tiers {
                self.notices.push(msg!("ladder-merged", tiers = later.power_system.join(" < ")));
            }
            self.add_if(later != earlier, Claim::PowerSystem { tiers }, &none)?;
        }
        let lists = [
            (WorldList::Factions, &world.factions),
            (WorldList::Locations, &world.locations),
            (WorldList::Rules, &world.rules),
        ];
        for (list, entries) in lists {
            for entry in entries {
                let is_new = !self.db.world_has(list, entry, before)?;
                self.add_if(is_new, Claim::World { list, entry: entry.clone() }, &none)?;
            }
        }
        Ok(())
    }

    fn timeline(&mut self, events: &[EventDelta]) -> Result<()> {
        for entry in events {
            let EventDelta { time, day, location, event, flashback, evidence } = entry.clone();
            let support = self.support(&evidence, &None);
            self.add(Claim::Event { time, day, location, event, flashback }, &support)?;
        }
        Ok(())
    }

    fn debts(&mut self, debts: &DebtDeltas) -> Result<()> {
        for (index, planting) in debts.planted.iter().enumerate() {
            let path = format!("deltas.foreshadowing.planted[{index}].name");
            let Some(debt) = self.names.resolve(EntityKind::Debt, &planting.name, &path)? else {
                continue;
            };
            self.notice_history(debt, true)?;
            let mut terms = planting.terms.clone();
            terms.planned_payoff = terms.planned_payoff.filter(|&due| due > 0);
            let support = self.support(&planting.evidence, &None);
            self.add(Claim::Planted { debt, terms }, &support)?;
        }
        let lists = [
            ("hinted", &debts.hinted, None),
            ("paid", &debts.paid, Some(Outcome::Paid)),
            ("dropped", &debts.dropped, Some(Outcome::Dropped)),
        ];
        for (list, mentions, outcome) in lists {
            for (index, mention) in mentions.iter().enumerate() {
                let path = format!("deltas.foreshadowing.{list}[{index}]");
                let Some(debt) = self.names.known_debt(&mention.name, &path)? else { continue };
                self.notice_history(debt, false)?;
                let support = self.support(&mention.evidence, &mention.reason);
                let claim = match outcome {
                    Some(outcome) => Claim::Closed { debt, outcome },
                    None => Claim::Hinted { debt },
                };
                self.add(claim, &support)?;
            }
        }
        Ok(())
    }

    /// Tells the writer if the debt is already closed, or is planted a second time.
    fn notice_history(&mut self, id: EntityId, is_planting: bool) -> Result<()> {
        let facts = self.db.debt_facts(Some(id), self.slot.position.before())?;
        let Some(debt) = Canon::fold(facts).debts.remove(&id) else { return Ok(()) };
        let name = self.names.name(id)?;
        if let Some((outcome, chapter)) = &debt.closed {
            let notice =
                msg!("debt-already-closed", name = name, outcome = *outcome, chapter = chapter);
            self.notices.push(notice);
        } else if let Some(planted) = debt.planted.filter(|_| is_planting) {
            self.notices.push(msg!("debt-amended", name = name, chapter = &planted.chapter));
        }
        Ok(())
    }

    fn terms(&mut self, terms: &[TermDelta]) -> Result<()> {
        for (index, entry) in terms.iter().enumerate() {
            let path = format!("deltas.terms[{index}]");
            let Some(term) = self.names.resolve(EntityKind::Term, &entry.name, &path)? else {
                continue;
            };
            let mut aliases = Vec::new();
            for alias in &entry.aliases {
                if self.names.add_alias(EntityKind::Term, term, alias, &path)? {
                    aliases.push(alias.clone());
                }
            }
            let support = self.support(&entry.evidence, &None);
            let note = entry.note.clone();
            self.add(Claim::Term { term, category: entry.kind, aliases, note }, &support)?;
        }
        Ok(())
    }

    fn secrets(&mut self, secrets: &[SecretDelta]) -> Result<()> {
        for (index, entry) in secrets.iter().enumerate() {
            let path = format!("deltas.secrets[{index}]");
            let Some(secret) = self.names.resolve(EntityKind::Secret, &entry.fact, &path)? else {
                continue;
            };
            let support = self.support(&entry.evidence, &None);
            let reveal_at = entry.reveal_at.filter(|&chapter| chapter > 0);
            let tells = entry.tells.clone();
            self.add(Claim::Secret { secret, tells, reveal_at, hidden: entry.hidden }, &support)?;
            for name in &entry.known_by {
                if let Some(who) = self.names.mentioned_person(name, &format!("{path}.knownBy"))? {
                    self.state_knowledge(who, secret, Mode::Knows, &Support::default())?;
                }
            }
        }
        Ok(())
    }

    /// `knows`, `notKnows` and `knownBy` are lists, so only what is new is stored.
    pub fn state_knowledge(
        &mut self,
        who: EntityId,
        secret: EntityId,
        mode: Mode,
        support: &Support,
    ) -> Result<()> {
        let before = Canon::fold(self.db.secret_facts(Some(secret), self.slot.position.before())?);
        let is_new =
            before.knowledge.get(&(who, secret)).map(|known| known.knows) != mode.leaves_knowing();
        let claim = Claim::Knowledge { who, secret, mode, told_by: None, witnessed_by: None };
        self.add_if(is_new, claim, support)
    }

    fn knowledge(&mut self, entries: &[KnowledgeDelta]) -> Result<()> {
        for (index, entry) in entries.iter().enumerate() {
            let path = format!("deltas.knowledge[{index}]");
            let who = self.names.mentioned_person(&entry.who, &format!("{path}.who"))?;
            let told_by = match &entry.told_by {
                Some(name) => self.names.mentioned_person(name, &format!("{path}.toldBy"))?,
                None => None,
            };
            let secret = self.names.resolve(EntityKind::Secret, &entry.fact, &path)?;
            let Some((who, secret)) = who.zip(secret) else { continue };
            self.declarations.present.insert(who);
            let support = self.support(&entry.evidence, &None);
            let mode = entry.mode.into();
            let witnessed_by = entry.witnessed_by.clone();
            self.add(Claim::Knowledge { who, secret, mode, told_by, witnessed_by }, &support)?;
        }
        Ok(())
    }

    fn quantities(&mut self, entries: &[QuantityDelta]) -> Result<()> {
        for (index, entry) in entries.iter().enumerate() {
            let path = format!("deltas.quantities[{index}]");
            if entry.change.is_none() && entry.balance.is_none() {
                self.names.problems.push(msg!("quantity-empty", path = &path));
            }
            let owner = match &entry.owner {
                Some(name) => self.names.mentioned_person(name, &format!("{path}.owner"))?,
                None => self.lead()?,
            };
            if entry.owner.is_none() && owner.is_none() {
                self.notices.push(msg!("quantity-unowned", path = &path, name = &entry.name));
            }
            let support = self.support(&entry.evidence, &entry.reason);
            let (name, change, balance) = (entry.name.clone(), entry.change, entry.balance);
            self.add(Claim::Quantity { owner, name, change, balance }, &support)?;
        }
        Ok(())
    }

    /// The protagonist, who owns what is given no owner.
    fn lead(&self) -> Result<Option<EntityId>> {
        let named_here = self.declarations.facts.iter().find_map(|declared| match declared.claim {
            Claim::Protagonist { character } => Some(character),
            _ => None,
        });
        Ok(named_here.or(self.db.protagonist(self.slot.position)?))
    }
}
