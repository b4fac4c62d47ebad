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
use crate::web::context::{Outcome, PageContext};
use crate::web::widgets::form_key;

pub fn show(cx: &mut PageContext<'_>) -> Result<Outcome> {
    Ok(page(cx, &address(cx)?, None))
}

pub fn pair(cx: &mut PageContext<'_>) -> Result<Outcome> {
    let address = address(cx)?;
    let code = cx.library.accounts().make_code(&cx.caller()?)?;
    Ok(page(cx, &address, Some(code)))
}

/// The server's address as the author typed it, or else as this browser reached it. Only a posted
/// form may set it: otherwise a crafted link could make the author send a token elsewhere.
fn address(cx: &PageContext<'_>) -> Result<String> {
    let is_in_link = cx.url.query.iter().any(|(name, _)| name == "address");
    let reached = reached_at(cx.headers).unwrap_or_default();
    let Some(typed) = cx.params.address.as_ref().filter(|_| !is_in_link) else {
        return Ok(reached);
    };
    origin(typed, &reached, port(cx, &reached))
        .ok_or_else(|| Code::InvalidArguments.with_message(msg!("web-bad-address")))
}

/// The port that this browser uses, which a container may have mapped. Behind a proxy, the server's.
fn port(cx: &PageContext<'_>, reached: &str) -> Option<u16> {
    let uri = reached.parse::<Uri>().ok().filter(|uri| uri.scheme_str() == Some("http"));
    let listening = || Some(Instance::find(cx.library.root()).ok()??.address.port());
    uri.and_then(|uri| uri.port_u16()).or_else(listening)
}

fn page(cx: &PageContext<'_>, address: &str, code: Option<String>) -> Outcome {
    let url = code
        .as_ref()
        .map_or(format!("{address}/"), |code| format!("{address}/sign-in?code={code}"));
    let body = html! {
        h1 { (cx.say(msg!("web-connect"))) }
        h2 { (cx.say(msg!("web-phone"))) }
        section .card.phone {
            a href=(url) { (qr_code(&url, &cx.say(msg!("web-qr-code"))).unwrap_or_default()) }
            form method="post" action="/connect" {
                p {
                    (cx.say(if code.is_some() {
                        msg!("web-scan-code", minutes = CODE_MINUTES)
                    } else {
                        msg!("web-scan")
                    }))
                }
                @if is_loopback(address) { p .notice { (cx.say(msg!("web-loopback"))) } }
                (form_key(cx))
                label {
                    (cx.say(msg!("web-address")))
                    input name="address" value=(address) inputmode="url";
                }
                button .primary { (cx.say(msg!("web-pair"))) }
            }
        }
        h2 { (cx.say(msg!("web-clients"))) }
        p .muted { (cx.say(msg!("web-clients-help"))) " " code { "webnovelctl token create" } }
        @for client in Client::VARIANTS {
            (configuration(cx, *client, &format!("{address}/mcp")))
        }
    };
    Outcome::Page(cx.page(None, msg!("web-connect"), body))
}

fn configuration(cx: &PageContext<'_>, client: Client, url: &str) -> Markup {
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
            @if client == Client::ClaudeAi { p .muted { (cx.say(msg!("web-needs-https"))) } }
        }
    }
}
