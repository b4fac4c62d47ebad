//! A browser without scripts: it keeps one cookie, follows links and sends forms.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use reqwest::RequestBuilder;
use reqwest::header::{ACCEPT_LANGUAGE, HeaderValue};
use serde_json::Value;
use tempfile::TempDir;

use crate::http::call;
use crate::process::{Server, TOKEN, webnoveld};

pub fn empty_library() -> (TempDir, Server) {
    let root = tempfile::tempdir().unwrap();
    let server = Server::start(&mut webnoveld(root.path()));
    (root, server)
}

/// Calls a tool as the owner, and expects it to succeed.
pub async fn tool(server: &Server, name: &str, arguments: Value) -> String {
    let (reply, is_error) = call(server, TOKEN, name, arguments).await;
    assert!(!is_error, "{reply}");
    reply
}

/// As [`tool`], for the JSON reply.
pub async fn data(server: &Server, name: &str, mut arguments: Value) -> Value {
    arguments["json"] = true.into();
    serde_json::from_str(&tool(server, name, arguments).await).unwrap()
}

pub struct Browser<'s> {
    pub server: &'s Server,
    pub cookie: String,
}

impl<'s> Browser<'s> {
    pub async fn signed_in(server: &'s Server, token: &str) -> Self {
        let stranger = Self { server, cookie: String::new() };
        let response = stranger
            .post("/sign-in", &[("token", token), ("next", "//a.invalid")])
            .send()
            .await
            .unwrap();
        assert_eq!(response.headers()["location"], "/");
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert!(
            cookie.contains("HttpOnly") && cookie.contains("SameSite") && !cookie.contains(token)
        );
        Self { server, cookie: cookie.split(';').next().unwrap().to_owned() }
    }

    pub fn request(&self, method: reqwest::Method, path: &str) -> RequestBuilder {
        let client =
            reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none());
        let english = [(ACCEPT_LANGUAGE, HeaderValue::from_static("en"))];
        client
            .default_headers(english.into_iter().collect())
            .build()
            .unwrap()
            .request(method, self.server.url(path))
            .header("cookie", &self.cookie)
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.request(reqwest::Method::GET, path)
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> RequestBuilder {
        self.request(reqwest::Method::POST, path).body(serde_urlencoded::to_string(fields).unwrap())
    }

    pub async fn page(&self, path: &str) -> String {
        let response = self.get(path).send().await.unwrap();
        let (status, policy) =
            (response.status(), response.headers().get("content-security-policy").cloned());
        let text = response.text().await.unwrap();
        assert_eq!(status, 200, "{path}: {text}");
        assert!(policy.unwrap().to_str().unwrap().starts_with("default-src 'none'"));
        text
    }

    /// Every page that links lead to from `start`, by its address.
    pub async fn crawl(&self, start: &[&str]) -> BTreeMap<String, String> {
        let mut waiting: BTreeSet<_> = start.iter().map(ToString::to_string).collect();
        let mut pages = BTreeMap::new();
        while let Some(path) = waiting.pop_first() {
            let page = self.page(&path).await;
            let found = links(&page);
            pages.insert(path, page);
            // From inside a book, the way through the library would lead to all of it.
            let is_followed = |link: &String| start.contains(&"/") || link.starts_with("/books/");
            waiting.extend(
                found.into_iter().filter(|link| is_followed(link) && !pages.contains_key(link)),
            );
        }
        pages
    }

    /// Sends the form of `page` that has `label` in it, with `more` fields.
    pub fn press(&self, page: &str, label: &str, more: &[(&str, &str)]) -> RequestBuilder {
        let form = forms(page).into_iter().find(|form| form.contains(label));
        let form = form.unwrap_or_else(|| panic!("no form has {label}: {page}"));
        let hidden = Regex::new(r#"type="hidden" name="([\w.]+)" value="([^"]*)""#).unwrap();
        let fields = hidden
            .captures_iter(form)
            .map(|it| (it[1].to_owned(), it[2].replace("&quot;", "\"").replace("&amp;", "&")));
        let more = more.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned()));
        let fields = Vec::from_iter(fields.chain(more));
        let fields = Vec::from_iter(fields.iter().map(|(name, value)| (&**name, &**value)));
        let action = form
            .split("action=\"")
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
            .replace("&amp;", "&");
        match form.contains(r#"method="post""#) {
            true => self.post(&action, &fields),
            false => {
                self.get(&format!("{action}?{}", serde_urlencoded::to_string(fields).unwrap()))
            }
        }
    }

    /// The page that a form leads to.
    pub async fn after(&self, form: RequestBuilder) -> String {
        let response = form.send().await.unwrap();
        match response.headers().get("location") {
            Some(location) => self.page(location.to_str().unwrap()).await,
            None => response.text().await.unwrap(),
        }
    }

    /// Sends a form with the session's key, and returns the page that it leads to.
    pub async fn submit(&self, path: &str, fields: &[(&str, &str)]) -> String {
        let key = field(&self.page("/").await, "key").unwrap();
        self.after(self.post(path, &[&[("key", &*key)], fields].concat())).await
    }

    pub async fn upload(&self, name: &str, text: &str, fields: &[(&str, &str)]) -> String {
        self.upload_to("/import", name, text.as_bytes(), fields).await
    }

    pub async fn upload_to(
        &self,
        path: &str,
        name: &str,
        bytes: &[u8],
        fields: &[(&str, &str)],
    ) -> String {
        let key = field(&self.page("/import").await, "key").unwrap();
        let part = |name: &str, value: &[u8]| {
            let head = format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n");
            [head.as_bytes(), value, b"\r\n"].concat()
        };
        let mut body = part("key", key.as_bytes());
        body.extend(part(&format!("file; filename=\"{name}\""), bytes));
        body.extend(fields.iter().flat_map(|(name, value)| part(name, value.as_bytes())));
        body.extend(b"--cut--\r\n");
        let request =
            self.post(path, &[]).header("content-type", "multipart/form-data; boundary=cut");
        self.after(request.body(body)).await
    }
}

/// The address of the link that says `label`.
#[track_caller]
pub fn link(page: &str, label: &str) -> String {
    let anchor =
        page.split("<a ").skip(1).find(|rest| rest.split("</a>").next().unwrap().contains(label));
    let anchor = anchor.unwrap_or_else(|| panic!("no link says {label}: {}", text(page)));
    links(&format!("<a {anchor}")).remove(0)
}

pub fn links(page: &str) -> Vec<String> {
    let link = Regex::new(r##"<a [^>]*href="(/[^"#]*)"##).unwrap();
    link.captures_iter(page).map(|found| found[1].replace("&amp;", "&")).collect()
}

pub fn forms(page: &str) -> Vec<&str> {
    page.split("<form").skip(1).filter_map(|rest| rest.split("</form>").next()).collect()
}

/// What a reader sees of the page.
pub fn text(page: &str) -> String {
    Regex::new("<[^>]*>").unwrap().replace_all(page, "").into_owned()
}

#[track_caller]
pub fn assert_says(page: &str, expected: &[&str]) {
    let text = text(page);
    for part in expected {
        assert!(text.contains(part), "no “{part}” in: {text}");
    }
}

pub fn field(page: &str, name: &str) -> Option<String> {
    let input = Regex::new(&format!(r#"name="{name}" value="([^"]*)""#)).unwrap();
    input.captures(page).map(|found| found[1].to_owned())
}
