//! A future is dropped unpolled, and what it would have done is waited for.

use std::sync::Arc;

use tokio::sync::Notify;

async fn ring(bell: Arc<Notify>) {
    bell.notify_one();
}

crate::pairs! {
    ignored
    kept_unused
    result_of_a_task
    given_to_a_helper
    in_an_option
}

mod ignored {
    use super::*;

    pub async fn hangs() {
        let bell = Arc::new(Notify::new());
        let _ = ring(bell.clone()); //~ never-awaited
        bell.notified().await;
    }

    pub async fn ends() {
        let bell = Arc::new(Notify::new());
        let _task = tokio::spawn(ring(bell.clone()));
        bell.notified().await;
    }
}

mod kept_unused {
    use super::*;

    pub async fn hangs() {
        let bell = Arc::new(Notify::new());
        let _ringing = ring(bell.clone()); //~ never-awaited
        bell.notified().await;
    }

    pub async fn ends() {
        let bell = Arc::new(Notify::new());
        let _ringing = ring(bell.clone());
        _ringing.await;
        bell.notified().await;
    }
}

mod result_of_a_task {
    use super::*;

    pub async fn hangs() {
        let bell = Arc::new(Notify::new());
        let shared = bell.clone();
        tokio::spawn(async move { ring(shared) }); //~ never-awaited
        bell.notified().await;
    }

    pub async fn ends() {
        let bell = Arc::new(Notify::new());
        let shared = bell.clone();
        tokio::spawn(async move { ring(shared) }).await.unwrap().await;
        bell.notified().await;
    }
}

mod given_to_a_helper {
    use super::*;

    fn detach(work: impl Future<Output: Send> + Send + 'static) {
        tokio::spawn(async { drop(work.await) });
    }

    fn detach_both<F: Future<Output = ()> + Send>(work: impl Future<Output = F> + Send + 'static) {
        tokio::spawn(async { work.await.await });
    }

    pub async fn hangs() {
        let bell = Arc::new(Notify::new());
        let shared = bell.clone();
        detach(async move { ring(shared) }); //~ never-awaited
        bell.notified().await;
    }

    pub async fn ends() {
        let bell = Arc::new(Notify::new());
        let shared = bell.clone();
        detach_both(async move { ring(shared) });
        bell.notified().await;
    }
}

mod in_an_option {
    use super::*;

    fn bell_of(bell: &Arc<Notify>) -> Option<Arc<Notify>> {
        Some(bell.clone())
    }

    pub async fn hangs() {
        let bell = Arc::new(Notify::new());
        bell_of(&bell).map(ring); //~ never-awaited
        bell.notified().await;
    }

    pub async fn ends() {
        let bell = Arc::new(Notify::new());
        if let Some(ringing) = bell_of(&bell).map(ring) {
            ringing.await;
        }
        bell.notified().await;
    }
}
