//! Recognises a pattern that was written as a regular expression or a shell glob. Such a pattern
//! loads, but it matches only its own text, so a deny that has it would never act.

const MAX_ALTERNATIVES: usize = 16;

/// Spells out the first `[ab]`, `(a|b)`, `{a,b}` or `a|b` in `pattern`, if it has one.
fn alternatives(pattern: &str) -> Option<Vec<String>> {
    let group = |open, close| {
        let (before, rest) = pattern.split_once(open)?;
        let (inner, after) = rest.split_once(close)?;
        Some((before, inner, after))
    };
    let spell = |before: &str, choice: &str, after: &str| format!("{before}{choice}{after}");
    // A word in brackets, as in `dependabot[bot]`, is taken to be part of the name.
    let is_set = |inner: &str| {
        !inner.is_empty() && (inner.len() < 3 || !inner.chars().all(char::is_alphabetic))
    };
    if let Some((before, inner, after)) = group('[', ']').filter(|it| is_set(it.1)) {
        let letters: Vec<char> = match Vec::from_iter(inner.chars()).as_slice() {
            [first, '-', last] => (*first..=*last).take(MAX_ALTERNATIVES + 1).collect(),
            letters => letters.into(),
        };
        return Some(letters.iter().map(|it| spell(before, &it.to_string(), after)).collect());
    }
    for (open, close, separator) in [('(', ')', '|'), ('{', '}', ',')] {
        if let Some((before, inner, after)) =
            group(open, close).filter(|it| it.1.contains(separator))
        {
            let choices = inner.trim_start_matches("?:").split(separator);
            return Some(choices.map(|choice| spell(before, choice, after)).collect());
        }
    }
    pattern.contains('|').then(|| pattern.split('|').map(|it| it.trim().into()).collect())
}

fn expand(pattern: &str) -> Vec<String> {
    let (mut done, mut pending) = (Vec::new(), vec![pattern.to_owned()]);
    while let Some(pattern) = pending.pop().filter(|_| done.len() <= MAX_ALTERNATIVES) {
        match alternatives(&pattern) {
            Some(choices) => pending.extend(choices.into_iter().rev()),
            None => done.push(pattern),
        }
    }
    done
}

/// The patterns that were probably meant, if `pattern` does not mean what it seems to.
pub fn plain_names(pattern: &str) -> Option<Vec<String>> {
    let plain = |name: &str| {
        let is_prefix = name.starts_with('^') && !name.ends_with('$');
        let is_suffix = name.ends_with('$') && !name.starts_with('^');
        let (before, after) = (if is_suffix { "*" } else { "" }, if is_prefix { "*" } else { "" });
        let mut name =
            format!("{before}{}{after}", name.trim_start_matches('^').trim_end_matches('$'));
        // `files.*` is left alone, because a dot is a usual separator in a tool's name.
        for any in ["_.*", "-.*"] {
            name = name.replace(any, &any.replace('.', ""));
        }
        for any in [".+", r"\w+", r"\w*", r"\d+", "?", "%"] {
            name = name.replace(any, "*");
        }
        let name = name.strip_prefix(".*").map_or(name.clone(), |rest| format!("*{rest}"));
        name.replace('\\', "").replace("**", "*")
    };
    let choices = expand(pattern);
    let names: Vec<_> = choices.iter().flat_map(|it| it.split(',')).map(plain).collect();
    (names != [pattern.replace("**", "*")]).then_some(names)
}

/// The same for a path. `$batch`, `Users('a')` and `a,b` are left alone, as real APIs have them.
pub fn plain_paths(pattern: &str) -> Option<Vec<String>> {
    let segment = |segment: &str| {
        let is_placeholder = segment.starts_with('<') && segment.ends_with('>');
        let is_any = [r"\d", r"\w", ".+", "]+", "[^", "{"].iter().any(|it| segment.contains(it));
        let is_list = segment.contains('{') && segment.contains(',');
        if is_placeholder || is_any && !is_list { "*".into() } else { segment.replace('\\', "") }
    };
    let unanchored = pattern.trim_end_matches('$').replace("[^/]", "[^]");
    let paths = expand(&unanchored.split('/').map(segment).collect::<Vec<_>>().join("/"));
    (paths != [pattern]).then_some(paths)
}

/// Advises writing `patterns`, as a policy would have them.
pub fn advice(patterns: &[String]) -> String {
    let quoted: Vec<_> = patterns.iter().map(|pattern| format!("{pattern:?}")).collect();
    let why = "`*` is the only special character";
    match quoted.as_slice() {
        [only] => format!("{why}: write `{only}`"),
        _ if quoted.len() > MAX_ALTERNATIVES => {
            format!("{why}: write a list, or use `matches` in `when`")
        }
        _ => format!("{why}: write `[{}]`", quoted.join(", ")),
    }
}
