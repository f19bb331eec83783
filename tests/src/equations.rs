//! Cuts a jaxpr into small ones. A mutant of a long program costs much, and tests one line of it.

/// For each equation of the main program, a jaxpr of that equation alone. The variables that it
/// reads become the arguments, and those that it defines the results.
pub fn equations(jaxpr: &str) -> Vec<String> {
    // JAX puts shared definitions first, and indents the main program's equations by four spaces.
    let start = jaxpr.find("\n{ lambda").map_or(0, |newline| newline + 1);
    let (definitions, main) = jaxpr.split_at(start);
    let shared =
        definitions.lines().filter_map(|line| line.strip_prefix("let ")?.split(' ').next());
    let shared = Vec::from_iter(shared);
    let Some((head, body)) = main.split_once(". let\n") else { return Vec::new() };

    let mut texts = Vec::<String>::new();
    for line in body.split_inclusive('\n').take_while(|line| !line.starts_with("  in (")) {
        let is_first = line.strip_prefix("    ").is_some_and(|rest| !rest.starts_with([' ', ']']));
        match texts.last_mut() {
            Some(text) if !is_first => text.push_str(line),
            _ => texts.push(line.into()),
        }
    }
    let mut in_scope = binders(head);
    let mut jaxprs = Vec::new();
    for text in &texts {
        let (left, right) = text.split_once(" = ").unwrap_or(("", text));
        let words = Vec::from_iter(right.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let arguments = in_scope.iter().filter(|(name, _)| words.contains(name));
        let arguments: String = arguments.map(|(name, ty)| format!(" {name}:{ty}")).collect();
        let results: String = binders(left).iter().map(|(name, _)| format!("{name},")).collect();
        let is_shared = shared.iter().any(|name| words.contains(name));
        let definitions = if is_shared { definitions } else { "" };
        jaxprs.push(format!("{definitions}{{ lambda ;{arguments}. let\n{text}  in ({results}) }}"));
        in_scope.extend(binders(left));
    }
    jaxprs
}

/// The name and type of each `a:f32[3]` in `text`, but for those that JAX leaves unnamed.
fn binders(text: &str) -> Vec<(&str, &str)> {
    let all = text.split([' ', '\n', ';']).filter_map(|word| word.split_once(':'));
    all.filter(|&(name, _)| name != "_").collect()
}
