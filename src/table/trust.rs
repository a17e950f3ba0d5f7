//! Lets the expressions of a built-in table skip the jail.

use super::{Converter, Destination, Dialect, Expression, Route, Row, Rows, Table};

/// Marks every expression in a table as trusted. No file of a project's may have gone into that table.
pub(super) fn trust_table(table: &mut Table) {
    for file in table.also_reads.values_mut() {
        trust(&mut file.when);
        trust(&mut file.equivalent);
    }
    for route in table.routes.values_mut() {
        trust_route(route);
    }
    if let Some(dialect) = &mut table.dialect {
        trust_dialect(dialect);
    }
}

/// Marks every expression in a built-in table's dialect as trusted.
pub(super) fn trust_dialect(dialect: &mut Dialect) {
    trust(&mut dialect.seen);
    trust(&mut dialect.skip);
    for expression in dialect.input.values_mut() {
        expression.trust();
    }
}

fn trust_route(route: &mut Route) {
    trust(&mut route.when);
    trust(&mut route.guard);
    trust(&mut route.import.seen);
    trust_rows(&mut route.slots);
    trust_rows(&mut route.fields);
    if let Some(row) = &mut route.value {
        trust_row(row);
    }
    if let Destination::Entry(entry) = &mut route.destination {
        trust_rows(&mut entry.beside);
    }
    for check in route.checks.values_mut() {
        trust(&mut check.when);
    }
    for case in route.cases.values_mut() {
        trust(&mut case.when);
        trust(&mut case.seen);
        trust_rows(&mut case.fields);
    }
}

fn trust_rows(rows: &mut Rows) {
    for row in rows.values_mut() {
        trust_row(row);
    }
}

fn trust_row(row: &mut Row) {
    trust(&mut row.when);
    for converter in &mut row.via {
        if let Converter::Map(converter) = converter {
            converter.trust();
        }
    }
    trust_rows(&mut row.fields);
    if let Some(next) = &mut row.otherwise {
        trust_row(next);
    }
}

fn trust(expression: &mut Option<Expression>) {
    if let Some(expression) = expression {
        expression.trust();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    // A test program cannot act as the jail, so this passes only if both expressions run in this process.
    #[test]
    fn a_trusted_table_multiplies_without_the_jail() {
        let row = json!({ "else": { "via": [{ "map": "value * 2" }] } });
        let route = json!({ "file": "a", "when": "2 * 3 == 6", "fields": { "n": row } });
        let mut table: Table = serde_json::from_value(json!({ "routes": { "r": route } })).unwrap();
        trust_table(&mut table);

        let route = &table.routes["r"];
        assert_eq!(route.when.as_ref().unwrap().holds(|_| None), Ok(true));
        let Converter::Map(converter) = &route.fields["n"].chain().last().unwrap().via[0] else { panic!() };
        assert_eq!(converter.apply(&json!(4), None), Ok(Some(json!(8))));
    }
}
