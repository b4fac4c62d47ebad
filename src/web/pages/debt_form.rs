//! Correcting a piece of foreshadowing, or recording one.

use maud::{Markup, html};
use strum::VariantArray;

use super::revising::naming_form;
use crate::features::correct::{self, DebtEdit, DebtNote};
use crate::features::query::DebtView;
use crate::library::{Error, Result, Role};
use crate::msg;
use crate::story::{DebtKind, Outcome as Closing};
use crate::text::{Argument, Message, name_key};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::forms;
use crate::web::layout::Tab;
use crate::web::links::chapter_typed;
use crate::web::params::Done;

fn notes() -> [(DebtNote, &'static str, Message); 3] {
    [
        (DebtNote::RealExplanation, "truth", msg!("label-real-explanation")),
        (DebtNote::FalseAssumption, "assumption", msg!("label-false-assumption")),
        (DebtNote::Note, "note", msg!("web-note")),
    ]
}

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    page(cx, None)
}

fn page(cx: &mut PageContext<'_>, error: Option<&Error>) -> Result<Outcome> {
    let name = cx.params.name.clone();
    let (debt, _) = cx.snapshot(|snapshot| {
        snapshot.book.require(Role::Writer)?;
        let Some(name) = &name else { return Ok(None) };
        // The name of a new one, whose form was refused, is not on file.
        let debts = snapshot.debts(Some(name)).unwrap_or_default();
        Ok(debts.into_iter().find(|debt| name_key(&debt.name) == name_key(name)))
    })?;
    let heading =
        debt.as_ref().map_or(msg!("web-new-debt").into(), |debt| Argument::from(&debt.name));
    let form = html! {
        @if debt.is_none() {
            label { (cx.say(msg!("web-name"))) input name="name" required value=[&name]; }
        }
        (fields(cx, debt.as_ref()))
    };
    let naming = html! {
        @if let Some(name) = name.as_ref().filter(|_| debt.is_some()) {
            h2 { (cx.say(msg!("web-rename-or-merge"))) }
            (naming_form(cx, name, Some("debt"), ("rename", msg!("web-rename-to")), &[]))
            (naming_form(cx, name, Some("debt"), ("merge", msg!("web-merge-into")), &[]))
        }
    };
    Ok(forms::page(cx, (Tab::Foreshadowing, heading), error, debt.is_none(), form, naming))
}

fn fields(cx: &PageContext<'_>, debt: Option<&DebtView>) -> Markup {
    let kinds = DebtKind::VARIANTS.iter().map(|it| (it.as_str(), Argument::from(*it)));
    let kind = debt.map_or(DebtKind::Foreshadow, |debt| debt.kind);
    let closed = debt.and_then(|debt| {
        let paid = debt.paid_chapter.as_ref().map(|chapter| (Closing::Paid, chapter));
        paid.or(debt.dropped_chapter.as_ref().map(|chapter| (Closing::Dropped, chapter)))
    });
    let states = [
        ("", msg!("web-open").into()),
        (Closing::Paid.as_str(), msg!("web-paid").into()),
        (Closing::Dropped.as_str(), msg!("web-dropped").into()),
    ];
    let note = |which| {
        let debt = debt?;
        match which {
            DebtNote::RealExplanation => debt.real_explanation.as_deref(),
            DebtNote::FalseAssumption => debt.false_assumption.as_deref(),
            DebtNote::Note => debt.note.as_deref(),
        }
    };
    html! {
        (forms::choice(cx, msg!("web-debt-kind"), ("kind", kind.as_str()), None, kinds))
        div .pair {
            (forms::number(cx, msg!("web-planted-in"), "planted", debt.and_then(|it| it.planted_chapter.as_ref())))
            (forms::number(cx, msg!("web-due-chapter"), "due", debt.and_then(|it| it.planned_payoff)))
        }
        div .pair {
            (forms::choice(cx, msg!("web-status"), ("outcome", closed.map_or("", |it| it.0.as_str())), None, states))
            (forms::number(cx, msg!("web-closed-in"), "closed", closed.map(|it| it.1)))
        }
        p .muted.small { (cx.say(msg!("web-last-by-default"))) }
        @for (which, name, label) in notes() { (forms::text(cx, label, name, note(which).unwrap_or_default())) }
    }
}

fn edit(cx: &PageContext<'_>) -> Result<DebtEdit> {
    let planted = forms::changed(cx, "planted")?.filter(|chapter| !chapter.is_empty());
    let mut edit = DebtEdit {
        is_new: forms::is_new(cx),
        name: needed(&forms::given(cx, "name")?, "name")?.to_owned(),
        planted_in: planted.as_deref().map(chapter_typed),
        kind: forms::changed_choice(cx, "kind")?,
        due: forms::changed_number(cx, "due")?,
        ..DebtEdit::default()
    };
    for (which, name, _) in notes() {
        let value = forms::changed(cx, name)?;
        edit.notes.extend(value.map(|value| (which, Some(value).filter(|it| !it.is_empty()))));
    }
    let has_new_outcome = forms::changed(cx, "outcome")?.is_some();
    if has_new_outcome || forms::changed(cx, "closed")?.is_some() {
        let chapter = forms::chapter(cx, "closed")?;
        // Naming the chapter that closes an open one can only mean that it is paid.
        let implied = (!has_new_outcome && chapter.is_some()).then_some(Closing::Paid);
        let outcome = forms::given(cx, "outcome")?.and_then(|it| it.parse().ok()).or(implied);
        edit.closed = Some(outcome.map(|outcome| (outcome, chapter)));
    }
    Ok(edit)
}

pub fn save(cx: &mut PageContext<'_>) -> Result<Outcome> {
    match edit(cx).and_then(|edit| cx.write(|book| correct::correct_debt(book, &edit))) {
        Ok(()) => Ok(cx.link_to_tab(Tab::Foreshadowing).redirect_after(Done::Saved)),
        Err(error) => page(cx, Some(&error)),
    }
}
