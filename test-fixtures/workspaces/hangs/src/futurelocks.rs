//! A future that holds a lock is no longer polled, and its owner awaits that lock.

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use futures::stream::{self, FuturesUnordered};
use futures::{FutureExt, StreamExt};
use tokio::sync::{Mutex, RwLock};
use tokio::time::timeout;

use crate::{long_pause, pause};

async fn write(log: &Mutex<u8>) {
    let mut lines = log.lock().await;
    long_pause().await;
    *lines += 1;
}

crate::pairs! {
    in_another_arm
    after_the_select
    only_the_pin_is_dropped
    ticking_loop
    polled_beside
    never_started
    loser_of_two
    finished_if_needed
    two_readers
    buffer_of_one
    set_of_futures
    for_each_item
    spawned_instead
}

mod in_another_arm {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        tokio::select! {
            () = &mut writing => {}
            () = pause() => write(&log).await, //~ futurelock
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        tokio::select! {
            () = &mut writing => write(&log).await,
            () = pause() => {}
        }
    }
}

mod after_the_select {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = Box::pin(write(&log));
        tokio::select! {
            () = &mut writing => {}
            () = pause() => {}
        }
        write(&log).await; //~ futurelock
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut writing = Box::pin(write(&log));
        tokio::select! {
            () = &mut writing => {}
            () = pause() => {}
        }
        drop(writing);
        write(&log).await;
    }
}

mod only_the_pin_is_dropped {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        _ = timeout(Duration::from_millis(5), &mut writing).await;
        let _ = writing;
        write(&log).await; //~ futurelock
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        {
            let mut writing = pin!(write(&log));
            _ = timeout(Duration::from_millis(5), &mut writing).await;
        }
        write(&log).await;
    }
}

mod ticking_loop {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let writing = write(&log);
        tokio::pin!(writing);
        loop {
            tokio::select! {
                () = &mut writing => break,
                () = pause() => assert_eq!(*log.lock().await, 0), //~ futurelock
            }
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let writing = write(&log);
        tokio::pin!(writing);
        loop {
            tokio::select! {
                () = &mut writing => break,
                () = pause() => pause().await,
            }
        }
        write(&log).await;
    }
}

mod polled_beside {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        assert!(futures::poll!(&mut writing).is_pending());
        write(&log).await; //~ futurelock
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        assert!(futures::poll!(&mut writing).is_pending());
        tokio::join!(&mut writing, write(&log));
    }
}

mod never_started {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log).fuse());
        futures::select! {
            () = writing => {}
            () = pause().fuse() => write(&log).await, //~ futurelock
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let writing = pin!(write(&log).fuse());
        write(&log).await;
        writing.await;
    }
}

mod loser_of_two {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        if let Either::Right(((), loser)) = select(Box::pin(write(&log)), Box::pin(pause())).await {
            write(&log).await; //~ futurelock
            loser.await;
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        if let Either::Right(((), loser)) = select(Box::pin(write(&log)), Box::pin(pause())).await {
            loser.await;
            write(&log).await;
        }
    }
}

mod finished_if_needed {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        if timeout(Duration::from_millis(5), &mut writing).await.is_err() {
            write(&log).await; //~ futurelock
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut writing = pin!(write(&log));
        if timeout(Duration::from_millis(5), &mut writing).await.is_err() {
            writing.await;
        }
        write(&log).await;
    }
}

mod two_readers {
    use super::*;

    async fn read(table: &RwLock<u8>) {
        let _seen = table.read().await;
        long_pause().await;
    }

    pub async fn hangs() {
        let table = RwLock::new(0);
        let mut reading = pin!(read(&table));
        _ = timeout(Duration::from_millis(5), &mut reading).await;
        *table.write().await += 1; //~ futurelock
    }

    pub async fn ends() {
        let table = RwLock::new(0);
        let mut reading = pin!(read(&table));
        _ = timeout(Duration::from_millis(5), &mut reading).await;
        read(&table).await;
    }
}

mod buffer_of_one {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut done = stream::iter(0..3).map(|_| write(&log)).buffered(2);
        while let Some(()) = done.next().await {
            write(&log).await; //~ futurelock
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut done = stream::iter(0..2).map(|_| write(&log)).buffered(1);
        while let Some(()) = done.next().await {
            write(&log).await;
        }
    }
}

mod set_of_futures {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let mut all = FuturesUnordered::new();
        for _ in 0..2 {
            all.push(write(&log));
        }
        while all.next().await.is_some() {
            write(&log).await; //~ futurelock
        }
    }

    pub async fn ends() {
        let log = Mutex::new(0);
        let mut all = FuturesUnordered::new();
        for _ in 0..2 {
            all.push(write(&log));
        }
        while all.next().await.is_some() {
            pause().await;
        }
        write(&log).await;
    }
}

mod for_each_item {
    use super::*;

    pub async fn hangs() {
        let log = Mutex::new(0);
        let done = stream::iter(0..3).map(|_| write(&log)).buffer_unordered(2);
        done.for_each(|()| write(&log)).await; //~ futurelock
    }

    pub async fn ends() {
        let (log, other) = (Mutex::new(0), Mutex::new(0));
        let done = stream::iter(0..2).map(|_| write(&log)).buffer_unordered(2);
        done.for_each(|()| write(&other)).await;
    }
}

mod spawned_instead {
    use super::*;

    pub async fn hangs() {
        let log = std::sync::Arc::new(Mutex::new(0));
        let shared = log.clone();
        let mut writing = Box::pin(async move { write(&shared).await });
        _ = timeout(Duration::from_millis(5), &mut writing).await;
        write(&log).await; //~ futurelock
    }

    pub async fn ends() {
        let log = std::sync::Arc::new(Mutex::new(0));
        let shared = log.clone();
        let mut writing = tokio::spawn(async move { write(&shared).await });
        _ = timeout(Duration::from_millis(5), &mut writing).await;
        write(&log).await;
    }
}
