//! The style sheet, the scripts and the icon. They are part of the binary.

use std::sync::LazyLock;

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::text::Digest;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! assets {
    ($($name:literal: $media_type:expr,)*) => {
        &[$(($name, $media_type, include_str!(concat!("assets/", $name)))),*]
    };
}

const ASSETS: &[(&str, &str, &str)] = assets! {
    "icon.svg": "image/svg+xml",
    "style.css": CSS,
    "editor.css": CSS,
    "page.js": SCRIPT,
    "as-of.js": SCRIPT,
    "backups.js": SCRIPT,
    "dom.js": SCRIPT,
    "forms.js": SCRIPT,
    "preferences.js": SCRIPT,
    "editor.js": SCRIPT,
    "finder.js": SCRIPT,
    "merge.js": SCRIPT,
    "popover.js": SCRIPT,
    "saver.js": SCRIPT,
    "sheet.js": SCRIPT,
};

/// Browsers cache an asset for a year, so its address changes whenever any of them does.
pub fn address(name: &str) -> String {
    static VERSION: LazyLock<Digest> =
        LazyLock::new(|| Digest::of(String::from_iter(ASSETS.iter().map(|asset| asset.2))));
    format!("/assets/{}/{name}", VERSION.short())
}

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    ASSETS.iter().fold(Router::new(), |router, &(name, media_type, content)| {
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CACHE_CONTROL, "max-age=31536000, immutable"),
        ];
        router.route(&address(name), get(move || std::future::ready((headers.clone(), content))))
    })
}
