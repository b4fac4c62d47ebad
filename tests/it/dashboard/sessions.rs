//! Signing in and out.

use std::io::Write;
use std::net::TcpStream;

use super::browser::{Browser, assert_says, empty_library};
use crate::http::status;
use crate::process::{Server, TOKEN, ctl, token, webnoveld};

async fn code_link(owner: &Browser<'_>, address: &str) -> String {
    let page =
        owner.after(owner.post("/connect", &[("address", address)]).bearer_auth(TOKEN)).await;
    format!("http{}", page.split("href=\"http").nth(1).unwrap().split('"').next().unwrap())
}

#[tokio::test]
async fn a_code_signs_one_browser_in_however_often_it_taps() {
    let (_root, server) = empty_library();
    let phone = Browser { server: &server, cookie: String::new() };
    let link = code_link(&phone, "").await.replace(&server.url(""), "");
    let (form, other_form) = (phone.page(&link).await, phone.page(&link).await);
    let tap = |form| status(phone.press(form, "Sign in", &[]));
    assert_eq!(tokio::join!(tap(&form), tap(&form)), (303, 303));
    assert_eq!(tap(&other_form).await, 401);
    let signed_in = Browser::signed_in(&server, TOKEN).await;
    let again = signed_in.after(signed_in.press(&other_form, "Sign in", &[])).await;
    assert_says(&again, &["signed in already", "Library"]);

    let link = code_link(&phone, "").await;
    for expected in [303, 401] {
        let bare = phone.post("/sign-in", &[("code", link.split_once("code=").unwrap().1)]);
        assert_eq!(status(bare).await, expected);
    }
}

#[tokio::test]
async fn a_lan_address_gets_the_servers_port() {
    let (_root, server) = empty_library();
    let owner = Browser::signed_in(&server, TOKEN).await;
    let port = server.address.split_once(':').unwrap().1;
    let link = code_link(&owner, "192.168.1.20").await;
    assert!(link.starts_with(&format!("http://192.168.1.20:{port}/sign-in?code=")), "{link}");
}

#[tokio::test]
async fn two_servers_on_one_host_keep_their_own_sessions() {
    let ((_one, first), (_other, second)) = (empty_library(), empty_library());
    let cookies = [
        Browser::signed_in(&first, TOKEN).await.cookie,
        Browser::signed_in(&second, TOKEN).await.cookie,
    ];
    let names = cookies.each_ref().map(|cookie| cookie.split_once('=').unwrap().0);
    assert_ne!(names[0], names[1]);
    let [first, second] =
        [&first, &second].map(|server| Browser { server, cookie: cookies.join("; ") });
    let sign_out = first.press(&first.page("/").await, "Sign out", &[]).send().await.unwrap();
    let removed = sign_out.headers().get_all("set-cookie").iter();
    let removed = removed.map(|line| line.to_str().unwrap().split_once('=').unwrap().0);
    assert_eq!(Vec::from_iter(removed), [names[0]]);
    assert_eq!((status(first.get("/")).await, status(second.get("/")).await), (401, 200));
}

#[tokio::test]
async fn signing_out_works_at_the_rate_limit_and_twice() {
    let root = tempfile::tempdir().unwrap();
    assert_eq!(ctl(root.path(), &["tenant", "add", "slow", "--max-rate", "1"]).1, 0);
    let token = token(root.path(), &["--tenant", "slow"]);
    let server = Server::start(&mut webnoveld(root.path()));
    let browser = Browser::signed_in(&server, &token).await;
    let page = browser.page("/").await;
    assert_eq!(status(browser.get("/")).await, 429);
    assert_eq!(status(browser.post("/sign-out", &[("key", "wrong")])).await, 403);
    for _ in 0..2 {
        assert_eq!(status(browser.press(&page, "Sign out", &[])).await, 303);
    }
    assert_eq!(status(browser.get("/")).await, 401);
}

#[tokio::test]
async fn a_tenant_with_a_full_queue_gets_429() {
    let (_root, server) = empty_library();
    let browser = Browser::signed_in(&server, TOKEN).await;
    // Each of these holds a place in the queue while the server waits for its body.
    let head = format!(
        "POST /import HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\nauthorization: Bearer {TOKEN}\r\n\r\n"
    );
    let mut unfinished = Vec::new();
    let mut answer = 200;
    while answer == 200 && unfinished.len() < 400 {
        for _ in 0..20 {
            let mut stream = TcpStream::connect(&server.address).unwrap();
            stream.write_all(head.as_bytes()).unwrap();
            unfinished.push(stream);
        }
        answer = status(browser.get("/")).await;
    }
    assert_eq!(answer, 429);
}
