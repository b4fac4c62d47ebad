//! Correcting a secret and who knows it, or recording one.

use maud::html;

use super::revising::naming_form;
use crate::features::correct::{self, SecretEdit};
use crate::features::query::SecretView;
use crate::library::{Error, Result, Role};
use crate::msg;
use crate::story::{Canon, EntityKind};
use crate::web::context::{Outcome, PageContext, needed};
use crate::web::forms;
use crate::web::layout::Tab;
use crate::web::params::Done;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    page(cx, None)
}

fn page(cx: &mut PageContext<'_>, error: Option<&Error>) -> Result<Outcome> {
    let name = cx.params.name.clone();
    let (secret, _) = cx.snapshot(|snapshot| {
        snapshot.book.require(Role::Writer)?;
        let Some(name) = &name else { return Ok(None) };
        let id = snapshot.book.db.identify(EntityKind::Secret, name, snapshot.at)?.pop();
        let Some(id) = id else { return Ok(None) };
        // The view says whether it is hidden now, which also depends on the chapter of its reveal.
        let secrets = Canon::fold(snapshot.book.db.secret_facts(Some(id), snapshot.at)?).secrets;
        let hidden = secrets.get(&id).is_some_and(|secret| secret.hidden);
        Ok(snapshot
            .secret_views(Some(id), None, &[])?
            .pop()
            .map(|view| SecretView { hidden, ..view }))
    })?;
    let secret = secret.as_ref();
    let heading = if secret.is_some() { msg!("web-edit-secret") } else { msg!("web-new-secret") };
    let knowers =
        secret.iter().flat_map(|secret| &secret.known_by).map(|knower| knower.who.clone());
    let (knowers, tells) = (Vec::from_iter(knowers), secret.map_or(&[][..], |it| &it.tells));
    let hidden = if secret.is_some_and(|secret| secret.hidden) { "true" } else { "false" };
    let choices =
        [("false", msg!("web-secret-shown").into()), ("true", msg!("web-secret-hidden").into())];
    let form = html! {
        @if let Some(secret) = secret {
            p { strong { (cx.say(&secret.fact)) } }
        } @else {
            label { (cx.say(msg!("web-secret-is"))) input name="name" required value=[&name]; }
        }
        (forms::list(cx, msg!("label-known-by"), "knowers", (&knowers, &[])))
        (forms::number(cx, msg!("web-learn-in"), "from", None::<u32>))
        div .pair {
            (forms::choice(cx, msg!("web-from-model"), ("hidden", hidden), None, choices))
            (forms::number(cx, msg!("web-reveal-chapter"), "reveal", secret.and_then(|it| it.reveal_at)))
        }
        (forms::list(cx, msg!("web-tells"), "tells", (tells, &[])))
    };
    let naming = html! {
        @if let Some(name) = name.as_ref().filter(|_| secret.is_some()) {
            (naming_form(cx, name, Some("secret"), ("rename", msg!("web-reword-to")), &[]))
        }
    };
    Ok(forms::page(cx, (Tab::Knowledge, heading), error, secret.is_none(), form, naming))
}

fn edit(cx: &PageContext<'_>) -> Result<SecretEdit> {
    let [added, removed] = forms::changed_list(cx, "knowers")?;
    let has_new_tells = forms::changed_list(cx, "tells")?.iter().any(|lines| !lines.is_empty());
    Ok(SecretEdit {
        is_new: forms::is_new(cx),
        fact: needed(&forms::given(cx, "name")?, "name")?.to_owned(),
        from: forms::chapter(cx, "from")?,
        hidden: forms::changed_choice(cx, "hidden")?,
        reveal_at: forms::changed_number(cx, "reveal")?,
        tells: has_new_tells.then(|| forms::lines(cx, "tells")).transpose()?,
        added: forms::split_names(&added),
        removed,
    })
}

pub fn save(cx: &mut PageContext<'_>) -> Result<Outcome> {
    match edit(cx).and_then(|edit| cx.write(|book| correct::correct_secret(book, &edit))) {
        Ok(()) => Ok(cx.link_to_tab(Tab::Knowledge).redirect_after(Done::Saved)),
        Err(error) => page(cx, Some(&error)),
    }
}
