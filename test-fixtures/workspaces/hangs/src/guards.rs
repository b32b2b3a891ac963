//! A guard that blocks the thread, or panics, is alive at an await.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, RwLock};

use dashmap::DashMap;
use tokio::join;

use crate::pause;

crate::pairs! {
    variable
    scrutinee
    loop_head
    in_a_struct
    in_an_option
    overwritten
    in_a_closure
    in_an_opaque
    in_a_vector
    borrowed_cell
    reader
    map_iterator
    one_branch
    failed_attempt
    argument
}

mod variable {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let mut count = shared.lock().unwrap(); //~ blocking-guard
        pause().await;
        *count += 1;
    }

    async fn releases(shared: &Mutex<u8>) {
        let mut count = shared.lock().unwrap();
        *count += 1;
        drop(count);
        pause().await;
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod scrutinee {
    use super::*;

    async fn keeps(shared: &Mutex<Vec<u8>>) {
        match shared.lock().unwrap().pop() {
            //~^ blocking-guard
            Some(1..) => pause().await,
            _ => {}
        };
    }

    async fn releases(shared: &Mutex<Vec<u8>>) {
        let last = shared.lock().unwrap().pop();
        if last.is_some() {
            pause().await;
        }
    }

    pub async fn hangs() {
        let shared = Mutex::new(vec![1, 2]);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(vec![1, 2]);
        join!(releases(&shared), releases(&shared));
    }
}

mod loop_head {
    use super::*;

    async fn keeps(shared: &parking_lot::Mutex<Vec<u8>>) {
        for _ in shared.lock().iter() {
            //~^ blocking-guard
            pause().await;
        }
    }

    async fn releases(shared: &parking_lot::Mutex<Vec<u8>>) {
        let copy = shared.lock().clone();
        for _ in copy {
            pause().await;
        }
    }

    pub async fn hangs() {
        let shared = parking_lot::Mutex::new(vec![1]);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = parking_lot::Mutex::new(vec![1]);
        join!(releases(&shared), releases(&shared));
    }
}

mod in_a_struct {
    use super::*;

    struct Ticket<'a>(MutexGuard<'a, u8>);

    impl<'a> Ticket<'a> {
        fn of(lock: &'a Mutex<u8>) -> Self {
            Ticket(lock.lock().unwrap())
        }

        fn punch(&mut self) {
            *self.0 += 1;
        }

        fn hand_in(self) {}
    }

    async fn keeps(shared: &Mutex<u8>) {
        let mut ticket = Ticket::of(shared); //~ blocking-guard
        pause().await;
        ticket.punch();
    }

    async fn releases(shared: &Mutex<u8>) {
        let mut ticket = Ticket::of(shared);
        ticket.punch();
        ticket.hand_in();
        pause().await;
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod in_an_option {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let slot = Some(shared.lock().unwrap()); //~ blocking-guard
        pause().await;
        drop(slot);
    }

    async fn releases(shared: &Mutex<u8>) {
        let mut slot = Some(shared.lock().unwrap());
        slot.take();
        pause().await;
        drop(slot);
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod overwritten {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let mut slot = None; //~ blocking-guard
        assert!(slot.is_none());
        slot = Some(shared.lock().unwrap());
        pause().await;
        drop(slot);
    }

    async fn releases(shared: &Mutex<u8>) {
        let mut slot = Some(shared.lock().unwrap());
        assert!(slot.is_some());
        slot = None;
        pause().await;
        drop(slot);
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod in_a_closure {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let count = shared.lock().unwrap();
        let read = move || *count; //~ blocking-guard
        pause().await;
        read();
    }

    async fn releases(shared: &Mutex<u8>) {
        let count = *shared.lock().unwrap();
        let read = move || count;
        pause().await;
        read();
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod in_an_opaque {
    use super::*;

    fn view(lock: &Mutex<u8>) -> impl std::fmt::Display {
        lock.lock().unwrap()
    }

    fn copy(lock: &Mutex<u8>) -> impl std::fmt::Display {
        *lock.lock().unwrap()
    }

    async fn keeps(shared: &Mutex<u8>) {
        let shown = view(shared); //~ blocking-guard
        pause().await;
        drop(shown);
    }

    async fn releases(shared: &Mutex<u8>) {
        let shown = copy(shared);
        pause().await;
        drop(shown);
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod in_a_vector {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let mut all = Vec::new(); //~ blocking-guard
        for lock in [shared] {
            all.push(lock.lock().unwrap());
        }
        pause().await;
    }

    async fn releases(shared: &Mutex<u8>) {
        let mut all = Vec::new();
        for lock in [shared] {
            all.push(lock.lock().unwrap());
        }
        all.clear();
        pause().await;
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod borrowed_cell {
    use super::*;

    async fn keeps(shared: &RefCell<u8>) {
        let mut count = shared.borrow_mut(); //~ blocking-guard
        pause().await;
        *count += 1;
    }

    async fn releases(shared: &RefCell<u8>) {
        pause().await;
        *shared.borrow_mut() += 1;
    }

    pub async fn hangs() {
        let shared = RefCell::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = RefCell::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod reader {
    use super::*;

    async fn keeps(shared: &RwLock<u8>) {
        *shared.write().unwrap() += 1;
        let seen = shared.read().unwrap(); //~ blocking-guard
        pause().await;
        assert!(*seen > 0);
    }

    async fn releases(shared: &RwLock<u8>) {
        *shared.write().unwrap() += 1;
        let seen = *shared.read().unwrap();
        pause().await;
        assert!(seen > 0);
    }

    pub async fn hangs() {
        let shared = RwLock::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = RwLock::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod map_iterator {
    use super::*;

    async fn keeps(shared: &DashMap<u8, u8>) {
        shared.insert(1, 1);
        for _entry in shared.iter().map(|entry| *entry.key()) {
            //~^ blocking-guard
            pause().await;
        }
    }

    async fn releases(shared: &DashMap<u8, u8>) {
        shared.insert(1, 1);
        for _key in Vec::from_iter(shared.iter().map(|entry| *entry.key())) {
            pause().await;
        }
    }

    pub async fn hangs() {
        let shared = DashMap::new();
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = DashMap::new();
        join!(releases(&shared), releases(&shared));
    }
}

mod one_branch {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        let count = shared.lock().unwrap(); //~ blocking-guard
        if *count > 0 {
            drop(count);
        }
        pause().await;
    }

    async fn releases(shared: &Mutex<u8>) {
        let count = shared.lock().unwrap();
        let is_first = *count == 0;
        if is_first {
            drop(count);
        }
        if is_first {
            pause().await;
        }
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod failed_attempt {
    use super::*;

    async fn keeps(shared: &Mutex<u8>) {
        drop(shared.lock());
        if let Ok(count) = shared.try_lock() {
            //~^ blocking-guard
            pause().await;
            assert_eq!(*count, 0);
        }
    }

    async fn releases(shared: &Mutex<u8>) {
        drop(shared.lock());
        match shared.try_lock() {
            Ok(count) => assert_eq!(*count, 0),
            Err(_) => pause().await,
        }
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}

mod argument {
    use super::*;

    async fn report(count: MutexGuard<'_, u8>) {
        //~^ blocking-guard
        pause().await;
        assert_eq!(*count, 0);
    }

    async fn report_briefly(count: MutexGuard<'_, u8>) {
        drop(count);
        pause().await;
    }

    async fn keeps(shared: &Mutex<u8>) {
        report(shared.lock().unwrap()).await;
    }

    async fn releases(shared: &Mutex<u8>) {
        report_briefly(shared.lock().unwrap()).await;
    }

    pub async fn hangs() {
        let shared = Mutex::new(0);
        join!(keeps(&shared), keeps(&shared));
    }

    pub async fn ends() {
        let shared = Mutex::new(0);
        join!(releases(&shared), releases(&shared));
    }
}
