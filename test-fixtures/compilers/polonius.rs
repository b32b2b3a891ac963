// Non-lexical lifetimes reject each public function here. Polonius accepts those in `accepted`.
use std::future::Future;

fn words(list: &Vec<String>) -> impl Iterator<Item = &String> + '_ {
    list.iter()
}

async fn first(list: &mut Vec<String>) -> Option<&String> {
    list.first()
}

fn later(word: &String) -> impl Future<Output = usize> + '_ {
    async move { word.len() }
}

pub mod accepted {
    use super::*;

    pub fn returned_on_one_branch(list: &mut Vec<String>) -> &String {
        if let Some(word) = words(list).next() {
            return word;
        }
        list.push(String::new());
        &list[0]
    }

    pub fn returned_as_an_opaque(list: &mut Vec<String>) -> impl Sized + '_ {
        if let Some(word) = words(list).next() {
            return word;
        }
        list.push(String::new());
        &list[0]
    }

    pub async fn awaited(list: &mut Vec<String>) -> &String {
        if let Some(word) = first(list).await {
            return word;
        }
        list.push(String::new());
        &list[0]
    }

    pub async fn in_a_loop(list: &mut Vec<String>) -> &String {
        loop {
            if let Some(word) = first(list).await {
                return word;
            }
        }
    }

    pub fn kept_on_the_other_branch(list: &mut Vec<String>, keeps: bool) -> bool {
        let (word, mut kept) = (words(list).next(), None);
        if keeps {
            kept = word;
        } else {
            list.push(String::new());
        }
        kept.is_some()
    }
}

pub mod rejected {
    use super::*;

    pub fn while_iterating(list: &mut Vec<String>) {
        for _ in words(list) {
            list.push(String::new());
        }
    }

    pub fn returned_afterwards(list: &mut Vec<String>) -> Option<&String> {
        let word = words(list).next();
        list.push(String::new());
        word
    }

    pub fn stored_through_a_reference(list: &mut Vec<String>) -> usize {
        let mut kept = Vec::new();
        kept.push(words(list).next());
        list.push(String::new());
        kept.len()
    }

    pub fn stored_for_the_caller<'a>(list: &'a mut Vec<String>, kept: &mut Option<&'a String>, keeps: bool) {
        if keeps {
            *kept = words(list).next();
        }
        list.push(String::new());
    }

    pub async fn awaited_afterwards(list: &mut Vec<String>) -> usize {
        let future = later(&list[0]);
        list.push(String::new());
        future.await
    }

    pub fn of_a_local() -> impl Future<Output = usize> {
        let word = String::new();
        later(&word)
    }
}
