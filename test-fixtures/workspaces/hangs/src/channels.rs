//! A future drains a channel, and keeps a sender of it.

use futures::StreamExt;
use tokio::sync::mpsc;

crate::pairs! {
    spare_sender
    stop_message
    closed_first
    another_channel
}

mod spare_sender {
    use super::*;

    pub async fn hangs() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        for job in 0..2 {
            let sender = sender.clone();
            tokio::spawn(async move { sender.send(job).await });
        }
        while let Some(job) = receiver.recv().await {
            //~^ self-deadlock
            assert!(job < 2);
        }
    }

    pub async fn ends() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        for job in 0..2 {
            let sender = sender.clone();
            tokio::spawn(async move { sender.send(job).await });
        }
        drop(sender);
        while let Some(job) = receiver.recv().await {
            assert!(job < 2);
        }
    }
}

mod stop_message {
    use super::*;

    pub async fn hangs() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        sender.send(0).await.unwrap();
        loop {
            let Some(job) = receiver.recv().await else { break }; //~ self-deadlock
            assert_eq!(job, 0);
        }
    }

    pub async fn ends() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        sender.send(0).await.unwrap();
        while let Some(job) = receiver.recv().await {
            if job == 0 {
                break;
            }
        }
    }
}

mod closed_first {
    use super::*;

    async fn drain(receiver: &mut mpsc::Receiver<u8>) {
        while let Some(job) = receiver.recv().await {
            assert_eq!(job, 0);
        }
    }

    pub async fn hangs() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        sender.send(0).await.unwrap();
        drain(&mut receiver).await; //~ self-deadlock
    }

    pub async fn ends() {
        let (sender, mut receiver) = mpsc::channel::<u8>(4);
        sender.send(0).await.unwrap();
        receiver.close();
        drain(&mut receiver).await;
    }
}

mod another_channel {
    use super::*;

    pub async fn hangs() {
        let (_sender, receiver) = futures::channel::mpsc::unbounded::<u8>();
        receiver.count().await; //~ self-deadlock
    }

    pub async fn ends() {
        let (_sender, _receiver) = futures::channel::mpsc::unbounded::<u8>();
        let (_, other) = futures::channel::mpsc::unbounded::<u8>();
        other.count().await;
    }
}
