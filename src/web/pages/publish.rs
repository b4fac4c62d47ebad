//! What is waiting to be published, the daily goal, and the sensitive-word lists.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Deserialize;

use super::overview::by_day;
use super::posts::{site, site_chooser};
use crate::features::create::{self, Setup};
use crate::features::documents::Target;
use crate::features::publish::{self, Stock};
use crate::library::{Error, Result, Role};
use crate::msg;
use crate::story::{Free, Threshold};
use crate::web::context::{Outcome, PageContext};
use crate::web::forms;
use crate::web::layout::Tab;
use crate::web::params::Done;
use crate::web::widgets::{and_more, chapter_name, form_key, post_form, refusal};

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    page(cx, None)
}

fn page(cx: &mut PageContext<'_>, error: Option<&Error>) -> Result<Outcome> {
    let stock = cx.read(publish::stock)?;
    let (problem, status) = refusal(cx, error);
    let body = html! {
        h1 { (cx.say(Tab::Publish.label())) }
        (problem)
        section .card {
            h2 { (cx.say(msg!("web-stock"))) }
            p .figures {
                strong { (cx.say(msg!("chapter-count", count = stock.chapters))) }
                strong { (cx.say(cx.length(stock.words))) }
                span .muted {
                    (cx.say(msg!("web-stock-lasts", days = stock.words / u64::from(stock.daily_goal.max(1)))))
                }
            }
            (by_day(cx, &stock.days, stock.daily_goal))
            @if cx.may_edit() { (goal_form(cx, &stock)) }
        }
        h2 { (cx.say(msg!("web-to-publish"))) }
        (site_chooser(cx))
        @if stock.next.is_empty() { p .muted { (cx.say(msg!("web-nothing-to-publish"))) } }
        ol .contents {
            @for view in &stock.next {
                li {
                    a href=(cx.link("/post").with("chapter", &view.chapter)) {
                        span .number { (chapter_name(cx, &view.chapter)) }
                        span .title { (cx.say_optional(&view.title)) }
                        span .ref { (cx.say(msg!("web-copy"))) " →" }
                    }
                }
            }
        }
        (and_more(cx, stock.chapters as usize, stock.next.len()))
        (range_forms(cx))
        (word_lists(cx, &stock))
    };
    Ok(Outcome::Page(cx.page(Tab::Publish, Tab::Publish.label(), body).with_status(status)))
}

fn goal_form(cx: &PageContext<'_>, stock: &Stock) -> Markup {
    html! {
        form .row method="post" action=(cx.link("/publish")) {
            (form_key(cx))
            label .grows {
                (cx.say(msg!("web-daily-goal")))
                input name="goal" inputmode="numeric" required value=(stock.daily_goal);
            }
            label .grows {
                (cx.say(msg!("web-chapter-goal")))
                input name="length" inputmode="numeric" required value=(stock.chapter_goal);
            }
            button { (cx.say(msg!("web-save"))) }
        }
    }
}

fn range_forms(cx: &PageContext<'_>) -> Markup {
    html! {
        h2 { (cx.say(msg!("web-several"))) }
        form .row action=(cx.link("/posts")) {
            input type="hidden" name="site" value=(site(cx).as_str());
            label .grows { (cx.say(msg!("web-range-or-stock"))) input name="range" placeholder="1-100"; }
            button name="action" value="check" { (cx.say(msg!("web-check-words"))) }
            button name="action" value="download" { (cx.say(msg!("web-download"))) }
        }
        @if cx.may(Role::Owner) {
            form .row action=(cx.link("/revise")) {
                label .grows { (cx.say(msg!("web-range-published"))) input name="range" required placeholder="1-100"; }
                button name="action" value="lock" { (cx.say(msg!("web-mark-published"))) }
                button name="action" value="unlock" { (cx.say(msg!("web-unmark"))) }
            }
        } @else {
            p .muted { (cx.say(msg!("web-owner-publishes"))) }
        }
        p { a href=(cx.link_to_tab(Tab::Overview).at("export")) { (cx.say(msg!("web-other-formats"))) } }
    }
}

fn word_lists(cx: &PageContext<'_>, Stock { lists, .. }: &Stock) -> Markup {
    let page = cx.link("/publish");
    html! {
        h2 #lists { (cx.say(msg!("web-word-lists"))) }
        p .muted { (cx.say(msg!("web-word-lists-help"))) }
        ul .rows {
            @for (name, count) in lists.iter().filter(|(name, _)| cx.is_shown(name)) {
                @let target = Target::Memo(name.clone());
                li {
                    span {
                        @if cx.may_edit() { a href=(cx.link_to_editor(&target)) { (name) } } @else { (name) }
                        " " span .muted { (cx.say(msg!("web-word-count", count = *count))) }
                    }
                    @if cx.may_edit() {
                        (post_form(cx, &page, html! { button .minor name="remove" value=(name) { (cx.say(msg!("web-remove"))) } }))
                    }
                }
            }
        }
        @if cx.may_edit() {
            form .row method="post" action=(page) enctype="multipart/form-data" {
                (form_key(cx))
                label .grows { (cx.say(msg!("web-word-list-file"))) input type="file" name="file" required; }
                button { (cx.say(msg!("web-upload"))) }
            }
        }
    }
}

#[derive(Deserialize)]
struct Asked {
    goal: Option<String>,
    length: Option<String>,
    remove: Option<String>,
}

pub fn change(cx: &mut PageContext<'_>) -> Result<Outcome> {
    match apply(cx) {
        Ok(()) => Ok(cx.link_to_tab(Tab::Publish).redirect_after(Done::Saved)),
        Err(error) => page(cx, Some(&error)),
    }
}

fn apply(cx: &mut PageContext<'_>) -> Result<()> {
    let Asked { goal, length, remove } = cx.fields.parse()?;
    if let Some(name) = remove {
        return cx.write(|book| publish::remove_word_list(book, &name));
    }
    if let Some(file) = cx.upload.take() {
        return cx.write(|book| publish::add_word_list(book, &file.name, &file.bytes));
    }
    let goal = Free::Whole(forms::whole_number(&goal.unwrap_or_default())?.into());
    let options = BTreeMap::from([(Threshold::DailyWords.to_string(), goal)]);
    let chapter_words = length.as_deref().map(forms::whole_number).transpose()?;
    let setup = Setup { options, chapter_words, ..Setup::default() };
    cx.write(|book| create::amend(book, &setup))
}
