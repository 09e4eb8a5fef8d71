/* One top-level item: a kernel, or a declaration that a kernel uses. Actions only build nodes. */

%require "3.6"
%define api.prefix {brook_parser_}
%define api.pure full
%define api.token.prefix {T_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}
%expect 0

%code requires {
#include "front/parser_state.h"
}

%code provides {
int brook_parser_lex(BROOK_PARSER_STYPE *value, Span *span, Parser *parser);
void brook_parser_error(const Span *span, Parser *parser, const char *message);
}

%code {
#define YYLLOC_DEFAULT(result, parts, count)                                                       \
    ((result) = span_join(YYRHSLOC(parts, (count) ? 1 : 0), YYRHSLOC(parts, count)))
#define LEAF(kind, span, token) parser_node(parser, NODE_##kind, span, token, 0, NULL)
#define NODE(kind, span, token, ...)                                                               \
    parser_node(parser, NODE_##kind, span, token, COUNT_OF(((Node *[]){__VA_ARGS__})),             \
                (Node *[]){__VA_ARGS__})
#define APPEND(parent, last) parser_append(parser, parent, last)
}

%token <const Token *>
    NAME "a name"  TYPE "a type"  QUALIFIER "a qualifier"  LITERAL "a literal"
    JUMP "'break'"  RETURN "'return'"  INDEXOF "'indexof'"  VOUT "'vout'"
    ASSIGN "'+='"  STEP "'++'"
    OR "'||'"  AND "'&&'"  EQUALITY "'=='"  ORDER "'<='"  SHIFT "'<<'"
    '=' '?' '|' '^' '&' '<' '>' '+' '-' '*' '/' '%' '!' '~' ',' '['
%token
    ATTRIBUTE "'Attribute'"  STRUCT "'struct'"  ENUM "'enum'"  SIZEOF "'sizeof'"
    IF "'if'"  ELSE "'else'"  FOR "'for'"  WHILE "'while'"  DO "'do'"
    SWITCH "'switch'"  CASE "'case'"  DEFAULT "'default'"

%type <const Token *> tag optional_name prefix_operator
%type <Node *>
    function attribute body parameters parameter_list parameter declaration declarators
    initialized_declarator declarator suffixes stream_size initializer initializers braced_item
    designator designated specifiers specifier members enumerators enumerator block statements
    statement for_start optional_expression expression assignment binary unary postfix call
    arguments primary

%precedence THEN
%precedence ELSE
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUALITY
%left '<' '>' ORDER
%left SHIFT
%left '+' '-'
%left '*' '/' '%'

%%

item:
    function        { parser->result = $1; }
  | declaration     { parser->result = $1; }
  ;

function:
    specifiers NAME '(' parameters ')' body
        { $$ = NODE(FUNCTION, @2, $2, NULL, $1, $4, $6); }
  | attribute specifiers NAME '(' parameters ')' body
        { $$ = NODE(FUNCTION, @3, $3, $1, $2, $5, $7); }
  ;

attribute: ATTRIBUTE '[' call ']' { $$ = $3; };

body: block | ';' { $$ = NULL; };

parameters: %empty { $$ = LEAF(LIST, @$, NULL); } | parameter_list;

parameter_list:
    parameter                       { $$ = NODE(LIST, @$, NULL, $1); }
  | parameter_list ',' parameter    { $$ = APPEND($1, $3); }
  ;

parameter:
    specifiers declarator   { $$ = NODE(DECLARATION, @$, NULL, $1, NODE(LIST, @2, NULL, $2)); }
  | specifiers suffixes
        { $$ = NODE(DECLARATION, @$, NULL, $1,
                    NODE(LIST, @$, NULL, NODE(DECLARATOR, @$, NULL, $2, NULL))); }
  ;

/* Declarations */

declaration:
    specifiers ';'              { $$ = NODE(DECLARATION, @$, NULL, $1, LEAF(LIST, @2, NULL)); }
  | specifiers declarators ';'  { $$ = NODE(DECLARATION, @$, NULL, $1, $2); }
  ;

declarators:
    initialized_declarator                  { $$ = NODE(LIST, @$, NULL, $1); }
  | declarators ',' initialized_declarator  { $$ = APPEND($1, $3); }
  ;

initialized_declarator:
    declarator
  | declarator '=' initializer  { $$ = NODE(DECLARATOR, $1->span, $1->token, child($1, 0), $3); }
  ;

declarator:
    NAME suffixes   { $$ = NODE(DECLARATOR, @1, $1, $2, NULL); }
  | '*' declarator  { $$ = $2; APPEND(child($2, 0), LEAF(POINTER, @1, NULL)); }
  ;

suffixes:
    %empty                                  { $$ = LEAF(LIST, @$, NULL); }
  | suffixes '[' optional_expression ']'    { $$ = APPEND($1, NODE(ARRAY, @2, NULL, $3)); }
  | suffixes '<' stream_size '>'            { $$ = APPEND($1, $3); }
  ;

/* Sizes on a stream parameter are ignored. */
stream_size:
    %empty                  { $$ = LEAF(STREAM, @$, NULL); }
  | stream_size size_part
  ;

size_part: NAME | LITERAL | ',' | '+' | '-' | '*' | '/' | '(' expression ')';

initializer:
    assignment
  | '{' '}'                     { $$ = LEAF(BRACES, @$, NULL); }
  | '{' initializers '}'        { $$ = $2; $$->span = @$; }
  | '{' initializers ',' '}'    { $$ = $2; $$->span = @$; }
  ;

initializers:
    braced_item                     { $$ = NODE(BRACES, @$, NULL, $1); }
  | initializers ',' braced_item    { $$ = APPEND($1, $3); }
  ;

braced_item: initializer | designator;

designator:
    '.' NAME designated         { $$ = NODE(DESIGNATOR, @2, $2, NULL, $3); }
  | '[' binary ']' designated   { $$ = NODE(DESIGNATOR, @2, NULL, $2, $4); }
  ;

designated: designator | '=' initializer { $$ = $2; };

specifiers:
    specifier               { $$ = NODE(SPECIFIERS, @$, NULL, $1); }
  | specifiers specifier    { $$ = APPEND($1, $2); $$->span = @$; }
  ;

specifier:
    TYPE                                            { $$ = LEAF(WORD, @$, $1); }
  | QUALIFIER                                       { $$ = LEAF(WORD, @$, $1); }
  | VOUT '[' optional_expression ']'                { $$ = LEAF(WORD, @1, $1); }
  | STRUCT tag                                      { $$ = NODE(STRUCT, @$, $2, NULL); }
  | STRUCT optional_name '{' members '}'            { $$ = NODE(STRUCT, @$, $2, $4); }
  | ENUM tag                                        { $$ = NODE(ENUM, @$, $2, NULL); }
  | ENUM optional_name '{' enumerators '}'          { $$ = NODE(ENUM, @$, $2, $4); }
  | ENUM optional_name '{' enumerators ',' '}'      { $$ = NODE(ENUM, @$, $2, $4); }
  ;

tag: NAME;
optional_name: %empty { $$ = NULL; } | NAME;

members:
    declaration             { $$ = NODE(LIST, @$, NULL, $1); }
  | members declaration     { $$ = APPEND($1, $2); }
  ;

enumerators:
    enumerator                  { $$ = NODE(LIST, @$, NULL, $1); }
  | enumerators ',' enumerator  { $$ = APPEND($1, $3); }
  ;

enumerator:
    NAME                { $$ = NODE(ENUMERATOR, @1, $1, NULL); }
  | NAME '=' binary     { $$ = NODE(ENUMERATOR, @1, $1, $3); }
  ;

/* Statements */

block:
    '{' statements '}'          { $$ = $2; $$->span = @$; }
  | '{' statements error '}'    { $$ = APPEND($2, LEAF(INVALID, @3, NULL)); }
  ;

statements:
    %empty                      { $$ = LEAF(BLOCK, @$, NULL); }
  | statements statement        { $$ = APPEND($1, $2); }
  | statements declaration      { $$ = APPEND($1, $2); }
  ;

statement:
    block
  | ';'                                             { $$ = LEAF(BLOCK, @$, NULL); }
  | expression ';'
  | IF '(' expression ')' statement %prec THEN      { $$ = NODE(IF, @1, NULL, $3, $5, NULL); }
  | IF '(' expression ')' statement ELSE statement  { $$ = NODE(IF, @1, NULL, $3, $5, $7); }
  | WHILE '(' expression ')' statement          { $$ = NODE(FOR, @1, NULL, NULL, $3, NULL, $5); }
  | DO statement WHILE '(' expression ')' ';'       { $$ = NODE(DO, @1, NULL, $2, $5); }
  | FOR '(' for_start optional_expression ';' optional_expression ')' statement
        { $$ = NODE(FOR, @1, NULL, $3, $4, $6, $8); }
  | SWITCH '(' expression ')' block                 { $$ = NODE(SWITCH, @1, NULL, $3, $5); }
  | CASE binary ':' statement                       { $$ = NODE(CASE, @1, NULL, $2, $4); }
  | DEFAULT ':' statement                           { $$ = NODE(CASE, @1, NULL, NULL, $3); }
  | JUMP ';'                                        { $$ = NODE(JUMP, @1, $1, NULL); }
  | RETURN optional_expression ';'                  { $$ = NODE(JUMP, @1, $1, $2); }
  | error ';'                                       { $$ = LEAF(INVALID, @$, NULL); yyerrok; }
  | error block                                     { $$ = LEAF(INVALID, @$, NULL); yyerrok; }
  ;

for_start: declaration | optional_expression ';';

/* Expressions */

optional_expression: %empty { $$ = NULL; } | expression;

expression:
    assignment
  | expression ',' assignment   { $$ = NODE(BINARY, @$, $2, $1, $3); }
  ;

assignment:
    binary
  | unary '=' assignment        { $$ = NODE(ASSIGN, @$, $2, $1, $3); }
  | unary ASSIGN assignment     { $$ = NODE(ASSIGN, @$, $2, $1, $3); }
  ;

binary:
    unary
  | binary '?' expression ':' binary    { $$ = NODE(CONDITIONAL, @$, $2, $1, $3, $5); }
  | binary OR binary        { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary AND binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '|' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '^' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '&' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary EQUALITY binary  { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '<' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '>' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary ORDER binary     { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary SHIFT binary     { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '+' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '-' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '*' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '/' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  | binary '%' binary       { $$ = NODE(BINARY, @$, $2, $1, $3); }
  ;

unary:
    postfix
  | prefix_operator unary                       { $$ = NODE(PREFIX, @$, $1, $2); }
  | '(' specifiers ')' unary                    { $$ = NODE(CAST, @$, NULL, $2, $4); }
  | '(' specifiers ')' '{' initializers '}'     { $$ = NODE(CAST, @$, NULL, $2, $5); }
  | '(' specifiers ')' '{' '}'
        { $$ = NODE(CAST, @$, NULL, $2, LEAF(BRACES, @4, NULL)); }
  | SIZEOF '(' specifiers ')'                   { $$ = NODE(SIZEOF, @$, NULL, $3); }
  | SIZEOF postfix                              { $$ = NODE(SIZEOF, @$, NULL, $2); }
  ;

prefix_operator: STEP | '+' | '-' | '!' | '~' | '*' | '&';

postfix:
    primary
  | call
  | postfix '[' expression ']'  { $$ = NODE(INDEX, @$, $2, $1, $3); }
  | postfix '.' NAME            { $$ = NODE(MEMBER, @$, $3, $1); }
  | postfix STEP                { $$ = NODE(POSTFIX, @$, $2, $1); }
  ;

call:
    NAME '(' ')'                { $$ = LEAF(CALL, @$, $1); }
  | NAME '(' arguments ')'      { $$ = $3; $$->token = $1; $$->span = @$; }
  | INDEXOF NAME                { $$ = NODE(CALL, @$, $1, LEAF(NAME, @2, $2)); }
  ;

arguments:
    assignment                  { $$ = NODE(CALL, @$, NULL, $1); }
  | arguments ',' assignment    { $$ = APPEND($1, $3); }
  ;

primary:
    NAME                    { $$ = LEAF(NAME, @$, $1); }
  | LITERAL                 { $$ = LEAF(LITERAL, @$, $1); }
  | '(' expression ')'      { $$ = $2; }
  ;

%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser)
{
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *names[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    for (int i = 0; i < count; i++)
        names[i] = yysymbol_name(kinds[i]);
    parser_syntax_error(parser, names, count < 0 ? 0 : (size_t)count);
    return 0;
}
