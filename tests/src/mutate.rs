//! Damages a program.

/// Edits whole words and marks, which reaches further into a parser than changing bytes does.
pub fn mutate(text: &str, edits: &[[u8; 5]]) -> String {
    const EXTREMES: [&str; 8] =
        ["0", "1", "2", "-1", "33", "2147483648", "9223372036854775807", "18446744073709551616"];
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_joined =
        |a: &u8, b: &u8| (is_word(a) && is_word(b) && *a != b'x' && *b != b'x') || a == b;
    let mut tokens: Vec<&[u8]> = text.as_bytes().chunk_by(is_joined).collect();
    for &[kind, a, b, c, d] in edits {
        let [at, other] =
            [[a, b], [c, d]].map(|n| usize::from(u16::from_le_bytes(n)) % tokens.len());
        let next = |from: usize, is_wanted: fn(&u8) -> bool| {
            (from..tokens.len()).find(|&i| tokens[i].first().is_some_and(is_wanted)).unwrap_or(from)
        };
        let (number, word) = (next(at, u8::is_ascii_digit), next(at, u8::is_ascii_alphabetic));
        match kind % 8 {
            0 => tokens[at] = b"",
            1 => tokens.insert(at, tokens[other]),
            2..5 => tokens[number] = EXTREMES[other % EXTREMES.len()].as_bytes(),
            _ => tokens[word] = tokens[next(other, u8::is_ascii_alphabetic)],
        }
    }
    String::from_utf8_lossy(&tokens.concat()).into_owned()
}

/// Changes bytes in place, so that the lengths in a binary file still lead to what was changed.
pub fn mutate_bytes(file: &[u8], edits: &[[u8; 5]]) -> Vec<u8> {
    let mut file = file.to_vec();
    for &[kind, a, b, c, d] in edits {
        let [at, other] = [[a, b], [c, d]].map(|n| usize::from(u16::from_le_bytes(n)) % file.len());
        file[at] = match kind % 4 {
            0 => c,
            1 => file[other],
            2 => file[at] ^ 1 << (c % 8),
            // The next index, in a varint of one byte.
            _ => file[at].wrapping_add(2),
        };
    }
    file
}
