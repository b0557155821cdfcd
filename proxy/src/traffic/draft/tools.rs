//! Guesses from a tool's name whether it only reads. A name that leaves a doubt is a write's.

const READ_VERBS: &str = "browse count describe fetch find get glob grep inspect list lookup ls \
    read retrieve search show view";
/// With one of these anywhere in its name, a tool may do more than read.
const OTHER_WORDS: &str = "add and append apply approve archive cancel clear close copy create \
    delete drop edit empty exec execute insert mark merge modify move or patch pay post publish \
    purge push put remove rename replace reset run save send set share then update upload write";
const READ_METHODS: [&str; 5] = [
    "completion/complete",
    "prompts/get",
    "resources/read",
    "resources/subscribe",
    "resources/unsubscribe",
];

/// The words of `search_orders`, `searchOrders` or `shop.search-orders`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn only_reads(tool: &str) -> bool {
    let is_in = |list: &str, word: &String| list.split_whitespace().any(|it| it == word);
    // A server's or a namespace's name comes before the tool's own.
    let own =
        words(tool.rsplit("__").next().and_then(|it| it.rsplit(['.', '/']).next()).unwrap_or(tool));
    // In `web_search` the second word is the verb, but in `subscribe_list` it is not.
    let ends_in_verb = own.last().is_some_and(|word| is_in("fetch lookup search", word));
    (own.first().is_some_and(|word| is_in(READ_VERBS, word)) || ends_in_verb)
        && !words(tool).iter().any(|word| is_in(OTHER_WORDS, word))
}

pub fn is_read_method(method: &str) -> bool {
    READ_METHODS.contains(&method)
}

/// Whether a pattern with this text matches only this name, and draws no warning.
pub fn is_plain(name: &str) -> bool {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-./: ".contains(it);
    !name.is_empty() && name.trim() == name && name.chars().all(is_plain)
}
