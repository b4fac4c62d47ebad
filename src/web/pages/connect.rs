//! How to connect a client, and a phone.

use axum::http::Uri;
use maud::{Markup, html};
use strum::VariantArray;

use crate::clients::{CODEX_VARIABLE, Client, PLACEHOLDER, Route};
use crate::http::reached_at;
use crate::library::{Code, Result};
use crate::msg;
use crate::platform::instance::Instance;
use crate::store::accounts::CODE_MINUTES;
use crate::web::address::{is_loopback, origin};
use crate::web::charts::qr_code;
use crate::web::visit::{Outcome, PageContext};
use crate::web::widgets::form_key;

pub fn show(visit: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(page(visit, &address(visit)?, None))
}

pub fn pair(visit: &mut PageContext<'_>) -> Result<Outcome> {
    let address = address(visit)?;
    let code = visit.library.accounts().make_code(&visit.caller()?)?;
    Ok(page(visit, &address, Some(code)))
}

/// As the author typed it, or else as this browser reached the server. Only a posted form may say,
/// or a link could have the author send a token elsewhere.
fn address(visit: &PageContext<'_>) -> Result<String> {
    let is_in_link = visit.here.query.iter().any(|(name, _)| name == "address");
    let reached = reached_at(visit.headers).unwrap_or_default();
    let Some(typed) = visit.params.address.as_ref().filter(|_| !is_in_link) else {
        return Ok(reached);
    };
    origin(typed, &reached, port(visit, &reached))
        .ok_or_else(|| Code::InvalidArguments.with_message(msg!("web-bad-address")))
}

/// The port that this browser uses, which a container may have mapped. Behind a proxy, the server's.
fn port(visit: &PageContext<'_>, reached: &str) -> Option<u16> {
    let uri = reached.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("http"));
    let listening = || Some(Instance::find(visit.library.root()).ok()??.address.port());
    uri.and_then(|uri| uri.port_u16()).or_else(listening)
}

fn page(visit: &PageContext<'_>, address: &str, code: Option<String>) -> Outcome {
    let url = code
        .as_ref()
        .map_or(format!("{address}/"), |code| format!("{address}/sign-in?code={code}"));
    let body = html! {
        h1 { (visit.say(msg!("web-connect"))) }
        h2 { (visit.say(msg!("web-phone"))) }
        section .card.phone {
            a href=(url) { (qr_code(&url, &visit.say(msg!("web-qr-code"))).unwrap_or_default()) }
            form method="post" action="/connect" {
                p {
                    (visit.say(if code.is_some() {
                        msg!("web-scan-code", minutes = CODE_MINUTES)
                    } else {
                        msg!("web-scan")
                    }))
                }
                @if is_loopback(address) { p .notice { (visit.say(msg!("web-loopback"))) } }
                (form_key(visit))
                label {
                    (visit.say(msg!("web-address")))
                    input name="address" value=(address) inputmode="url";
                }
                button .primary { (visit.say(msg!("web-pair"))) }
            }
        }
        h2 { (visit.say(msg!("web-clients"))) }
        p .muted { (visit.say(msg!("web-clients-help"))) " " code { "webnovelctl token create" } }
        @for client in Client::VARIANTS {
            (configuration(visit, *client, &format!("{address}/mcp")))
        }
    };
    Outcome::Page(visit.page(None, msg!("web-connect"), body))
}

fn configuration(visit: &PageContext<'_>, client: Client, url: &str) -> Markup {
    let entry = client.entry(&Route::Http { url, token: PLACEHOLDER });
    let text = match client {
        Client::ClaudeAi => entry["url"].as_str().unwrap_or_default().to_owned(),
        _ => client.merged(None, &entry).unwrap_or_default(),
    };
    html! {
        details .card open[client == Client::ClaudeCode] {
            summary { (client.title()) }
            pre { (text) }
            @if client == Client::Codex { pre { "export " (CODEX_VARIABLE) "=" (PLACEHOLDER) } }
            @if client == Client::ClaudeAi { p .muted { (visit.say(msg!("web-needs-https"))) } }
        }
    }
}
