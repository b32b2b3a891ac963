//! A future holds a lock, and awaits code that takes the same lock.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use tokio::sync::{Mutex, MutexGuard, RwLock, Semaphore};
use tokio::task::JoinSet;
use tokio::time::timeout;

async fn bump(count: &Mutex<u8>) {
    *count.lock().await += 1;
}

crate::pairs! {
    twice
    two_of_a_type
    write_under_read
    of_a_static
    cloned_handle
    deep_copy
    awaited_task
    same_argument_twice
    callback
    with_a_timeout
    only_tried
    recursion
    each_in_a_loop
    one_permit
    every_permit
    set_of_tasks
    handles_in_a_vector
    behind_a_flag
    joined_iterator
    trait_method
}

mod twice {
    use super::*;

    pub async fn hangs() {
        let count = Mutex::new(0);
        let first = count.lock().await;
        assert_eq!(*first, *count.lock().await); //~ self-deadlock
    }

    pub async fn ends() {
        let count = Mutex::new(0);
        let first = *count.lock().await;
        assert_eq!(first, *count.lock().await);
    }
}

mod two_of_a_type {
    use super::*;

    pub async fn hangs() {
        let (left, _right) = (Mutex::new(0), Mutex::new(0));
        let _held = left.lock().await;
        bump(&left).await; //~ self-deadlock
    }

    pub async fn ends() {
        let (left, right) = (Mutex::new(0), Mutex::new(0));
        let _held = left.lock().await;
        bump(&right).await;
    }
}

mod write_under_read {
    use super::*;

    pub async fn hangs() {
        let table = RwLock::new(0);
        let seen = table.read().await;
        *table.write().await = *seen + 1; //~ self-deadlock
    }

    pub async fn ends() {
        let table = RwLock::new(0);
        let seen = table.read().await;
        assert_eq!(*table.read().await, *seen);
    }
}

mod of_a_static {
    use super::*;

    static TOTAL: Mutex<u8> = Mutex::const_new(0);
    static OTHER: Mutex<u8> = Mutex::const_new(0);
    static THIRD: Mutex<u8> = Mutex::const_new(0);

    async fn log() {
        bump(&TOTAL).await;
    }

    pub async fn hangs() {
        let _held = TOTAL.lock().await;
        log().await; //~ self-deadlock
    }

    pub async fn ends() {
        let _held = OTHER.lock().await;
        bump(&THIRD).await;
    }
}

mod cloned_handle {
    use super::*;

    #[derive(Clone, Default)]
    struct Store {
        rows: Arc<Mutex<u8>>,
    }

    impl Store {
        fn rows(&self) -> &Mutex<u8> {
            &self.rows
        }

        async fn lock(&self) -> MutexGuard<'_, u8> {
            self.rows().lock().await
        }

        async fn save(&self) {
            *self.lock().await += 1;
        }
    }

    pub async fn hangs() {
        let store = Store::default();
        let copy = store.clone();
        let _held = store.lock().await;
        copy.save().await; //~ self-deadlock
    }

    pub async fn ends() {
        let (store, other) = (Store::default(), Store::default());
        let _held = store.lock().await;
        other.clone().save().await;
    }
}

mod deep_copy {
    use super::*;

    struct Shallow(Arc<Mutex<u8>>);
    struct Deep(Arc<Mutex<u8>>);

    impl Clone for Shallow {
        fn clone(&self) -> Self {
            Shallow(Arc::clone(&self.0))
        }
    }

    impl Clone for Deep {
        fn clone(&self) -> Self {
            Deep(Arc::default())
        }
    }

    pub async fn hangs() {
        let first = Shallow(Arc::default());
        let second = first.clone();
        let _held = first.0.lock().await;
        bump(&second.0).await; //~ self-deadlock
    }

    pub async fn ends() {
        let first = Deep(Arc::default());
        let second = first.clone();
        let _held = first.0.lock().await;
        bump(&second.0).await;
    }
}

mod awaited_task {
    use super::*;

    pub async fn hangs() {
        let count = Arc::new(Mutex::new(0));
        let (_held, shared) = (count.lock().await, count.clone());
        let task = tokio::spawn(async move { bump(&shared).await });
        task.await.unwrap(); //~ self-deadlock
    }

    pub async fn ends() {
        let count = Arc::new(Mutex::new(0));
        let (held, shared) = (count.lock().await, count.clone());
        let task = tokio::spawn(async move { bump(&shared).await });
        crate::pause().await;
        drop(held);
        task.await.unwrap();
    }
}

mod same_argument_twice {
    use super::*;

    async fn transfer(from: &Mutex<u8>, to: &Mutex<u8>) {
        let mut from = from.lock().await;
        *from -= 1;
        bump(to).await;
    }

    pub async fn hangs() {
        let account = Mutex::new(1);
        transfer(&account, &account).await; //~ self-deadlock
    }

    pub async fn ends() {
        transfer(&Mutex::new(1), &Mutex::new(1)).await;
    }
}

mod callback {
    use super::*;

    async fn locked<F: Future>(lock: &Mutex<u8>, work: impl FnOnce() -> F) {
        let _held = lock.lock().await;
        work().await;
    }

    pub async fn hangs() {
        let count = Mutex::new(0);
        locked(&count, || bump(&count)).await; //~ self-deadlock
    }

    pub async fn ends() {
        let (count, other) = (Mutex::new(0), Mutex::new(0));
        locked(&count, || bump(&other)).await;
    }
}

mod with_a_timeout {
    use super::*;

    pub async fn hangs() {
        let count = Mutex::new(0);
        let _held = count.lock().await;
        tokio::join!(bump(&count), crate::pause()); //~ self-deadlock
    }

    pub async fn ends() {
        let count = Mutex::new(0);
        let _held = count.lock().await;
        _ = timeout(Duration::from_millis(5), bump(&count)).await;
    }
}

mod only_tried {
    pub async fn hangs() {
        let count = async_lock::Mutex::new(0);
        let _held = count.try_lock().unwrap();
        drop(count.lock().await); //~ self-deadlock
    }

    pub async fn ends() {
        let count = async_lock::Mutex::new(0);
        let _held = count.lock().await;
        drop(count.try_lock());
    }
}

mod recursion {
    use super::*;

    async fn descend(count: &Mutex<u8>, levels: u8) {
        let _held = count.lock().await;
        if levels > 0 {
            Box::pin(descend(count, levels - 1)).await; //~ self-deadlock
        }
    }

    async fn descend_freely(count: &Mutex<u8>, levels: u8) {
        bump(count).await;
        if levels > 0 {
            Box::pin(descend_freely(count, levels - 1)).await;
        }
    }

    pub async fn hangs() {
        descend(&Mutex::new(0), 1).await;
    }

    pub async fn ends() {
        descend_freely(&Mutex::new(0), 1).await;
    }
}

mod each_in_a_loop {
    use super::*;

    pub async fn hangs() {
        let (count, mut held) = (Mutex::new(0), Vec::new());
        for _ in 0..2 {
            held.push(count.lock().await); //~ self-deadlock
        }
    }

    pub async fn ends() {
        let (counts, mut held) = ([Mutex::new(0), Mutex::new(0)], Vec::new());
        for count in &counts {
            held.push(count.lock().await);
        }
    }
}

mod one_permit {
    use super::*;

    async fn nested(slots: &Semaphore) {
        let _outer = slots.acquire().await.unwrap();
        let _inner = slots.acquire().await.unwrap();
    }

    pub async fn hangs() {
        nested(&Semaphore::new(1)).await; //~ self-deadlock
    }

    pub async fn ends() {
        nested(&Semaphore::new(2)).await;
    }
}

mod behind_a_flag {
    use super::*;

    async fn always(count: &Mutex<u8>, is_slow: bool) {
        if is_slow {
            crate::pause().await;
        }
        bump(count).await;
    }

    async fn unless_held(count: &Mutex<u8>, is_held: bool) {
        if !is_held {
            bump(count).await;
        }
    }

    pub async fn hangs() {
        let count = Mutex::new(0);
        let _held = count.lock().await;
        always(&count, true).await; //~ self-deadlock
    }

    pub async fn ends() {
        let count = Mutex::new(0);
        let _held = count.lock().await;
        unless_held(&count, true).await;
    }
}

mod joined_iterator {
    use super::*;

    pub async fn hangs() {
        let count = futures::lock::Mutex::new(0);
        let _held = count.lock().await;
        join_all((0..2).map(|_| async { *count.lock().await += 1 })).await; //~ self-deadlock
    }

    pub async fn ends() {
        let count = futures::lock::Mutex::new(0);
        drop(count.lock().await);
        join_all((0..2).map(|_| async { *count.lock().await += 1 })).await;
    }
}

mod trait_method {
    use super::*;

    struct Meter(Mutex<u8>);

    trait Tick {
        async fn tick(&self);
        async fn rest(&self) {}
    }

    impl Tick for Meter {
        async fn tick(&self) {
            bump(&self.0).await;
        }
    }

    pub async fn hangs() {
        let meter = Meter(Mutex::new(0));
        let _held = meter.0.lock().await;
        meter.tick().await; //~ self-deadlock
    }

    pub async fn ends() {
        let meter = Meter(Mutex::new(0));
        let _held = meter.0.lock().await;
        meter.rest().await;
    }
}

mod every_permit {
    use super::*;

    pub async fn hangs() {
        let slots = Semaphore::new(2);
        let _first = slots.acquire().await;
        let _second = slots.acquire().await;
        let _third = slots.acquire().await; //~ self-deadlock
    }

    pub async fn ends() {
        let slots = Semaphore::new(2);
        let _first = slots.acquire().await;
        let _second = slots.acquire().await;
        slots.add_permits(1);
        let _third = slots.acquire().await;
    }
}

mod set_of_tasks {
    use super::*;

    fn start(count: &Arc<Mutex<u8>>) -> JoinSet<()> {
        let mut tasks = JoinSet::new();
        for _ in 0..2 {
            let count = Arc::clone(count);
            tasks.spawn(async move { bump(&count).await });
        }
        tasks
    }

    pub async fn hangs() {
        let count = Arc::new(Mutex::new(0));
        let _held = count.lock().await;
        let mut tasks = start(&count);
        while tasks.join_next().await.is_some() {} //~ self-deadlock
    }

    pub async fn ends() {
        let count = Arc::new(Mutex::new(0));
        let mut tasks = start(&count);
        tasks.join_next().await;
        bump(&count).await;
    }
}

mod handles_in_a_vector {
    use super::*;

    pub async fn hangs() {
        let (count, mut handles) = (Arc::new(Mutex::new(0)), Vec::new());
        let _held = count.lock().await;
        for _ in 0..2 {
            let count = count.clone();
            handles.push(tokio::spawn(async move { bump(&count).await }));
        }
        for handle in handles {
            handle.await.unwrap(); //~ self-deadlock
        }
    }

    pub async fn ends() {
        let (count, mut handles) = (Arc::new(Mutex::new(0)), Vec::new());
        let held = count.lock().await;
        for _ in 0..2 {
            let count = count.clone();
            handles.push(tokio::spawn(async move { bump(&count).await }));
        }
        drop(held);
        for handle in handles {
            handle.await.unwrap();
        }
    }
}
