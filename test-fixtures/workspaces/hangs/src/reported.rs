//! Hangs of the kinds that people have reported in public, each written anew.

use std::sync::Mutex;

use dashmap::DashMap;
use futures::future::join_all;
use futures::{FutureExt, StreamExt, stream};
use tokio::sync::{Semaphore, mpsc};

use crate::pause;

crate::pairs! {
    unnamed_entry
    two_arms_one_thread
    permits_in_the_buffer
    dispatcher
}

/// <https://github.com/xacrimon/dashmap/issues/79>
mod unnamed_entry {
    use super::*;

    pub async fn hangs() {
        let stock = &DashMap::from_iter([("pears", 3)]) as &DashMap<_, _>;
        let orders = (0..2).map(|_| async move {
            if let Some(_) = stock.get_mut("pears") {
                //~^ blocking-guard
                pause().await;
            }
        });
        join_all(orders).await;
    }

    pub async fn ends() {
        let stock = &DashMap::from_iter([("pears", 3)]) as &DashMap<_, _>;
        let orders = (0..2).map(|_| async move {
            if stock.get_mut("pears").is_some() {
                pause().await;
            }
        });
        join_all(orders).await;
    }
}

/// <https://github.com/tokio-rs/tokio/issues/4588>
mod two_arms_one_thread {
    use super::*;

    async fn print_slowly(printer: &Mutex<()>) {
        let _turn = printer.lock().unwrap(); //~ blocking-guard
        pause().await;
    }

    async fn print_then_rest(printer: &Mutex<()>) {
        drop(printer.lock().unwrap());
        pause().await;
    }

    pub async fn hangs() {
        let printer = Mutex::new(());
        let (mut left, mut right) = (print_slowly(&printer).boxed_local(), print_slowly(&printer).boxed_local());
        tokio::select! { () = &mut left => right.await, () = &mut right => left.await }
    }

    pub async fn ends() {
        let printer = Mutex::new(());
        let (mut left, mut right) = (print_then_rest(&printer).boxed_local(), print_then_rest(&printer).boxed_local());
        tokio::select! { () = &mut left => right.await, () = &mut right => left.await }
    }
}

/// <https://github.com/rust-lang/futures-rs/issues/2387>
mod permits_in_the_buffer {
    use super::*;

    async fn query(connections: &Semaphore) {
        let _connection = connections.acquire().await;
        pause().await;
    }

    pub async fn hangs() {
        let connections = Semaphore::new(2);
        let rows = stream::iter(0..9).map(|_| query(&connections)).buffer_unordered(5);
        rows.for_each(|()| query(&connections)).await; //~ futurelock
    }

    pub async fn ends() {
        let connections = Semaphore::new(5);
        let rows = stream::iter(0..9).map(|_| query(&connections)).buffer_unordered(5);
        rows.for_each(|()| query(&connections)).await;
    }
}

/// <https://github.com/tokio-rs/tokio/issues/1761>
mod dispatcher {
    use super::*;

    async fn announce(jobs: mpsc::Sender<u8>, job: u8) {
        _ = jobs.send(job).await;
    }

    pub async fn hangs() {
        let (jobs, mut inbox) = mpsc::channel(8);
        tokio::spawn(announce(jobs.clone(), 1));
        while let Some(job) = inbox.recv().await {
            //~^ self-deadlock
            assert_eq!(job, 1);
        }
    }

    pub async fn ends() {
        let (jobs, mut inbox) = mpsc::channel(8);
        tokio::spawn(announce(jobs, 1));
        while let Some(job) = inbox.recv().await {
            assert_eq!(job, 1);
        }
    }
}
