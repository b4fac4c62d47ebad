use std::pin::pin;
use std::task::{Context, Poll, Waker};

use http_body_util::BodyExt;

use super::*;

async fn admit(admission: &Admission, tenant: &str, weight: Weight) -> Result<Turn, Error> {
    let (tenant, headers) = (TenantId::parse(tenant).unwrap(), HeaderMap::new());
    Ok(admission.admit(&tenant, weight, &headers, Body::empty()).await?.1)
}

fn poll<F: Future>(future: std::pin::Pin<&mut F>) -> Poll<F::Output> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

fn at_once(admission: &Admission, tenant: &str, weight: Weight) -> Option<Turn> {
    match poll(pin!(admit(admission, tenant, weight))) {
        Poll::Ready(turn) => Some(turn.unwrap()),
        Poll::Pending => None,
    }
}

#[test]
fn a_busy_tenant_waits_for_itself_alone() {
    let admission = Admission::new(100, PathBuf::new());
    let mut turns: Vec<_> = (0..MAX_RUNNING_PER_TENANT)
        .map(|_| at_once(&admission, "a", Weight::Light).unwrap())
        .collect();
    let mut waiting: Vec<_> = (MAX_RUNNING_PER_TENANT..MAX_QUEUED_PER_TENANT)
        .map(|_| Box::pin(admit(&admission, "a", Weight::Light)))
        .collect();
    assert!(waiting.iter_mut().all(|request| poll(request.as_mut()).is_pending()));
    assert!(matches!(
        poll(pin!(admit(&admission, "a", Weight::Light))),
        Poll::Ready(Err(Error::QueueFull))
    ));
    assert!(at_once(&admission, "b", Weight::Light).is_some());
    turns.pop();
    assert!(poll(waiting[0].as_mut()).is_ready());
}

#[test]
fn heavy_work_is_shared_out_and_holds_up_no_light_call() {
    let admission = Admission::new(100, PathBuf::new());
    let first = at_once(&admission, "a", Weight::Heavy).unwrap();
    assert!(at_once(&admission, "a", Weight::Heavy).is_none());
    let _others = ["b", "c"].map(|tenant| at_once(&admission, tenant, Weight::Heavy).unwrap());
    assert!(at_once(&admission, "d", Weight::Heavy).is_none());
    assert!(["a", "d"].iter().all(|tenant| at_once(&admission, tenant, Weight::Light).is_some()));
    drop(first);
    assert!(at_once(&admission, "d", Weight::Heavy).is_some());
}

#[test]
fn a_tenant_that_waits_for_itself_holds_nothing_that_is_shared() {
    let admission = Admission::new(100, PathBuf::new());
    let _turns: Vec<_> =
        (0..MAX_RUNNING_PER_TENANT).map(|_| at_once(&admission, "a", Weight::Light)).collect();
    let mut waiting = pin!(admit(&admission, "a", Weight::Heavy));
    assert!(poll(waiting.as_mut()).is_pending());
    let others = ["b", "c", "d"].map(|tenant| at_once(&admission, tenant, Weight::Heavy));
    assert!(others.iter().all(Option::is_some));
}

#[tokio::test]
async fn a_large_body_goes_through_the_disk_unchanged_and_leaves_no_file() {
    let scratch = tempfile::tempdir().unwrap();
    let admission = Admission::new(300_000, scratch.path().to_owned());
    let (sent, headers): (Vec<u8>, _) =
        ((0..300_001).map(|at| (at % 251) as u8).collect(), HeaderMap::new());
    let body = |length: usize| {
        Body::from_stream(tokio_util::io::ReaderStream::new(std::io::Cursor::new(
            sent[..length].to_vec(),
        )))
    };
    let refused =
        admission.admit(&TenantId::default(), Weight::Light, &headers, body(300_001)).await;
    assert!(matches!(refused, Err(Error::TooLarge)));
    let (bytes, turn) = admission
        .admit(&TenantId::default(), Weight::Light, &headers, body(300_000))
        .await
        .unwrap();
    let response = admission.release(turn, Response::new(bytes.into())).await;
    assert_eq!(response.headers()["content-length"], "300000");
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    assert!(response.into_body().collect().await.unwrap().to_bytes() == sent[..300_000]);
}
