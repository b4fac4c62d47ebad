//! Checking a chapter's outline against the canon, before a word of it is written.

use std::collections::BTreeSet;

use super::Reviewed;
use crate::book::{Reader, Result};
use crate::features::check::{self, RulesInput};
use crate::features::documents::{self, Target};
use crate::msg;
use crate::prose::{Contract, Length, Locator, Meaning, SceneContract, sentences};
use crate::rules::{ConflictSource, Finding, Quote, Scope};
use crate::story::{Canon, ChapterHead, ChapterName, EntityId, EntityKind, Severity, Slot, Status};
use crate::text::{Digest, Message, Sketch, name_key, near_matches};

/// The most cast entries, and the most upcoming secrets, that are checked.
const MAX_CHECKED: usize = 100;

struct OutlineCheck<'a> {
    book: &'a Reader<'a>,
    slot: &'a Slot,
    number: u32,
    contract: SceneContract<'a>,
    /// The outline without its labels and its list of what must not happen.
    body: &'a str,
    findings: Vec<Finding>,
}

pub fn review_outline(book: &Reader, name: Option<&ChapterName>) -> Result<Reviewed> {
    let name = name.cloned().map_or_else(|| book.next_chapter(), Ok)?;
    let text = documents::read(book, &Target::Outline(name.clone()))?.text;
    let findings = outline_findings(book, &name)?;
    let mut reviewed = Reviewed::default();
    reviewed.add(name, Length::of(&text, book.meta.language), findings);
    Ok(reviewed)
}

/// The most severe first.
pub fn outline_findings(book: &Reader, name: &ChapterName) -> Result<Vec<Finding>> {
    let outline = documents::read(book, &Target::Outline(name.clone()))?.text;
    let slot = book.place(name)?.chapter.slot;
    let language = book.meta.language;
    let body = Contract::substance(&outline, language);
    let mut checker = OutlineCheck {
        book,
        slot: &slot,
        number: book.number_of(&slot)?,
        contract: SceneContract::read(&outline, language),
        body: &body,
        findings: Vec::new(),
    };
    checker.cast()?;
    checker.continuity()?;
    checker.secrets()?;
    checker.debts()?;
    checker.clauses();
    checker.findings.sort_by_key(|finding| finding.severity);
    Ok(checker.findings)
}

/// One letter off. Two-character names are exempt, since many differ by only one.
fn is_typo(written: &str, known: &str) -> bool {
    let (written, known) = (name_key(written), name_key(known));
    strsim::osa_distance(&written, &known) == 1 && known.chars().count() > 2
}

impl OutlineCheck<'_> {
    fn finding(
        &self,
        rule: &'static str,
        severity: Severity,
        message: Message,
        quote: &str,
    ) -> Finding {
        let identity = Digest::of(format!("{message:?}{quote}"));
        Finding {
            id: format!("{rule}-{}", identity.short()),
            rule,
            severity,
            chapter: self.slot.name.clone(),
            subject: None,
            message,
            quote: Quote::of(quote),
            source: None,
            fix: None,
        }
    }

    fn report(&mut self, rule: &'static str, severity: Severity, message: Message, quote: &str) {
        self.findings.push(self.finding(rule, severity, message, quote));
    }

    fn cast(&mut self) -> Result<()> {
        let (db, at) = (self.book.db, self.slot.position.before());
        let roster = check::roster(self.book, self.slot, &Sketch::of(&[self.body]))?;
        let names = roster.names(self.book.meta.language);
        let known = db.names(EntityKind::Character)?;
        for entry in self.contract.checked.cast.clone().into_iter().take(MAX_CHECKED) {
            // A remark in brackets says how they appear: in a dream, say.
            let (name, has_remark) =
                entry.split_once(['(', '（']).map_or((entry, false), |(name, _)| (name, true));
            let scan = names.scan(name);
            let whole = scan.mentions().iter().find(|(span, _)| span.len() == name.trim().len());
            let Some(id) = whole.and_then(|(_, meaning)| Meaning::person(*meaning)) else {
                let known = known.iter().map(|(name, _)| name.as_str());
                let mut near = near_matches(name, known);
                near.retain(|known| is_typo(name, known));
                if !near.is_empty() {
                    let message = msg!("outline-near-name", name = name, near = near);
                    self.report("outline-cast", Severity::Warning, message, entry);
                }
                continue;
            };
            let card = db.card(id, at)?.unwrap_or_default();
            if let Some(since) =
                card.status_since.filter(|_| card.status != Status::Active && !has_remark)
            {
                let severity =
                    if card.status == Status::Dead { Severity::Error } else { Severity::Warning };
                let statement = msg!("fact-status", name = db.name(id)?, status = card.status);
                let message = msg!("outline-absent", name = name, status = card.status);
                let quote = since.quote.map_or(statement.into(), Into::into);
                let source =
                    Some(ConflictSource { chapter: since.chapter, quote, statement: None });
                let finding = self.finding("outline-cast", severity, message, entry);
                self.findings.push(Finding { subject: Some(id), source, ..finding });
            }
        }
        Ok(())
    }

    /// The gate's own rules only warn here, since a plan declares none of the changes that it makes.
    fn continuity(&mut self) -> Result<()> {
        let input = RulesInput {
            reported: &[],
            slot: self.slot,
            head: &ChapterHead::default(),
            text: self.body,
            locator: &Locator::new(self.body),
            outline: None,
            scope: Scope::Contradictions,
        };
        let name = |id| Ok(self.book.db.name(id)?);
        let absent: BTreeSet<EntityId> =
            self.findings.iter().filter_map(|finding| finding.subject).collect();
        let mut found =
            check::run_rules(self.book, input, &mut Vec::new(), &name, |_, _| {})?.findings;
        found.retain(|finding| finding.subject.is_none_or(|id| !absent.contains(&id)));
        self.findings.extend(found.into_iter().map(|finding| Finding {
            severity: finding.severity.max(Severity::Warning),
            message: msg!("outline-conflicts", conflict = finding.message),
            fix: None,
            ..finding
        }));
        Ok(())
    }

    fn secrets(&mut self) -> Result<()> {
        let (db, at) = (self.book.db, self.slot.position.before());
        for id in db.secrets_due_from(self.number + 1, at)?.into_iter().take(MAX_CHECKED) {
            let Some(secret) = Canon::fold(db.secret_facts(Some(id), at)?).secrets.remove(&id)
            else {
                continue;
            };
            let redactor = self.book.redactor_for(id, &secret.tells)?;
            let revealing =
                sentences(self.body).find(|sentence| redactor.redact(sentence) != *sentence);
            if let Some((sentence, due)) = revealing.zip(secret.reveal_at) {
                let message = msg!("outline-reveals", fact = db.name(id)?, number = due);
                self.report("outline-reveal", Severity::Warning, message, sentence);
            }
        }
        Ok(())
    }

    fn debts(&mut self) -> Result<()> {
        let (db, at) = (self.book.db, self.slot.position.before());
        let body = name_key(self.body);
        let now = Some(self.number);
        for (id, _) in db.open_debts(at)?.into_iter().filter(|(_, due)| *due == now) {
            let name = db.name(id)?;
            if !body.contains(&name_key(&name)) {
                let message = msg!("outline-omits-debt", name = name);
                self.report("outline-debt", Severity::Warning, message, "");
            }
        }
        let clause = self.contract.foreshadowing.join("\n");
        let planned = name_key(&clause);
        let mut named = db.names(EntityKind::Debt)?;
        named.retain(|(name, _)| planned.contains(&name_key(name)));
        for (name, id) in named {
            let debt = Canon::fold(db.debt_facts(Some(id), at)?).debts.remove(&id);
            if let Some((outcome, chapter)) = debt.and_then(|debt| debt.closed) {
                let message =
                    msg!("debt-already-closed", name = name, outcome = outcome, chapter = &chapter);
                self.report("outline-debt", Severity::Warning, message, &clause);
            }
        }
        Ok(())
    }

    fn clauses(&mut self) {
        let SceneContract { checked, event, hook, .. } = &self.contract;
        let missing = [
            checked.cast.is_empty().then(|| msg!("clause-cast")),
            event.is_none().then(|| msg!("clause-event")),
            hook.is_none().then(|| msg!("label-hook")),
        ];
        let missing: Vec<_> = missing.into_iter().flatten().collect();
        if !missing.is_empty() {
            let message = msg!("outline-lacks", clauses = missing);
            self.report("outline-clauses", Severity::Info, message, "");
        }
    }
}
