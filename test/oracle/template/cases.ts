// One template a line. A line without `{{` is the inside of one action.
const lines = ({ raw }: TemplateStringsArray) =>
  raw
    .join('')
    .replaceAll('´', '`')
    .replaceAll('§', '$')
    .split('\n')
    .filter(Boolean)
    .map((line) => (line.startsWith('{{') ? line : `{{ ${line} }}`).replaceAll('⏎', '\n'));

/** `´` stands for a backquote, `§` for a dollar sign before a brace, and `⏎` for a line break. */
export const LANGUAGE = lines`
{{ 1 }} ⏎ {{- 2 -}} ⏎ {{3}}{{-3}}{{/* a⏎}} */}} {{- /* b */ -}} c
{{ /* spaced */ }}
{{/* a */ }}
{{ 1-}}
{{ .Values.word-}}
{{}}
{{ 1
{{ "a⏎b" }}
{{ list 1⏎  2⏎ | len }}
list 0x1F 0o17 017 0b11 1_000 -0 +5 1. .5 1e3 1E-2 0x1p-2 0xE 'a' '\n' '\x80' '\u00e9' '\'' 1i 1+2i
list 1000000.0 100000.0 1e21 0.00001 0.0001 -0.0 123456789.5
9223372036854775808
100000000000000000000
08
1a
1__0
'ab'
"\q"
"\'"
"a\x41\101\u00e9\U0001F600\xc3\xa9\t"
´a\n⏎"b"´
nil
1 |
| 1
1 | 2
1 | .Values
1 2
()
(1
1)
(list 1)(list 2)
len(list 1)
"a".b
.Values.
.Values..word
.Values.a-b
.Values .word
.Values.word 1
(.Values).nested.a.b
(dict "é" 1).é
$.Values.count
.Values.missing
.Values.missing | default 1
.Values.nothing
.Values.nothing.a
.Values.word.a
.Release.Name
.Environment.Name
.Environment.name
$x
{{ $x := 1 }}{{ $x = 2 }}{{ $x }}{{ $y:=3 }}{{ $y }}
{{ $x=1 }}
{{ $x = 1 }}
{{ if false }}{{ $x = 1 }}{{ end }}
{{ $x := $x }}
{{ $a, $b := 1 }}
{{ $x := 1 }}{{ if true }}{{ $x := 2 }}{{ end }}{{ $x }}
{{ if $x := 0 }}a{{ else }}{{ $x }}{{ end }}
{{ if true }}{{ $x := 1 }}{{ end }}{{ $x }}
{{ if false }}{{ $x := 1 }}{{ else }}{{ $x }}{{ end }}
{{ print ($x := 1) $x }}
{{ $x := 1 }}{{ $x 2 }}
{{ if 0 }}a{{ else if "" }}b{{ else if list }}c{{ else if 0.1 }}d{{ else }}e{{ end }}
{{ with 0 }}a{{ else with "x" }}{{ . }}{{ end }}
{{ with 0 }}a{{ else if 1 }}b{{ end }}
{{ if 0 }}a{{ else with 1 }}b{{ end }}
{{ range list }}a{{ else if 1 }}b{{ end }}
{{ if 0 }}a{{ else }}b{{ else }}c{{ end }}
{{ if }}{{ end }}
{{ if 1 }}
{{ if 1 }}{{ end 1 }}
{{ end }}
{{ else }}
{{ if false }}{{ lookup 1 }}{{ end }}
{{ range $k, $v := dict "b" 1 "a" 2 "B" 3 "é" 4 }}{{ $k }}{{ $v }}{{ end }}
{{ range 3 }}{{ . }}{{ end }}{{ range -1 }}a{{ else }}b{{ end }}{{ range add 1 1 }}{{ typeOf . }}{{ end }}
{{ range $i, $x := 3 }}{{ end }}
{{ range "abc" }}{{ end }}
{{ range 1.5 }}{{ end }}
{{ range .Values.nothing }}a{{ else }}b{{ end }}
{{ range .Values.items }}{{ . }}{{ end }}
{{ range $x := list }}{{ else }}{{ $x }}{{ end }}
{{ $i := 0 }}{{ $x := 0 }}{{ range $i, $x = list 5 6 }}{{ end }}{{ $i }}{{ $x }}
{{ range until 5 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}
{{ range 2 }}a{{ range list }}{{ else }}{{ break }}{{ end }}b{{ end }}
{{ range 2 }}a{{ range list }}{{ else }}{{ continue }}{{ end }}b{{ end }}
{{ break }}
{{ range list }}{{ else }}{{ break }}{{ end }}
{{ template "late" 1 }}{{ define "late" }}{{ $ }}{{ . }}{{ end }}
{{ block "b" 2 }}<{{ . }}>{{ end }}{{ include "b" 3 }}
{{ block "b" }}{{ end }}
{{ template "greet" }}
{{ template "absent" }}
{{ template greet }}
{{ define "greet" }}own{{ end }}{{ include "twice" 1 }}
{{ define "greet" }} {{ end }}{{ include "greet" 1 }}
{{ define "a" }}1{{ end }}{{ define "a" }}2{{ end }}
{{ define "a" }} {{ end }}{{ define "a" }}2{{ end }}{{ template "a" }}
{{ if 1 }}{{ define "a" }}{{ end }}{{ end }}
{{ $x := 1 }}{{ define "a" }}{{ $x }}{{ end }}
{{ define "down" }}{{ if . }}{{ . }}{{ template "down" (sub . 1) }}{{ end }}{{ end }}{{ template "down" 100 }}
{{ define "a" }}1{{ end }}{{ tpl "{{ include \"a\" . }}" . }}
list (and 0 (fail "no")) (or 1 (fail "no")) (and 1 "a") (or 0 "") (0 | or "") (and nil 1)
and
and 1 (fail "yes")
`;

export const FUNCTIONS = lines`
list (eq 1 2 1) (eq nil nil) (eq .Values.nothing "a") (eq .Values.nested nil) (eq (add1 1) 2) (ne 1.0 1.0) (lt -1 .Values.huge)
eq 1 1.0
eq 1 "1"
eq (list) (list)
eq 1
lt true false
list (index .Values "missing") (index .Values "nested" "a" "c" 1) (index "é" 0) (index (split "," "a") "x") (index (list 1))
index .Values "missing" "a"
index (list 1) 1
index (list 1) "0"
index .Values 1
list (len "é") (len .Values.items) (len (dict))
len .Values.nothing
len 1
call .Values.word
print 1 2 "a" 3 nil 1.5 (list 1) "b" "c"
printf "%5d|%-5d|%05d|%+d|%x|%#X|%#o|%b|%c|%q|%U|%#U|%.3d" 1 2 -3 4 255 255 8 5 233 233 233 233 7
printf "%.2f|%.0f|%.0f|%8.3f|%e|%G|%g|%08.2f|%#g|%.3g|%v" 2.675 0.5 1.5 -1.0005 1234.5678 1e-10 1e21 -1.5 1.0 1234.0 1e6
printf "%5s|%-5s|%.1s|%q|%+q|%#q|%x|% X|%05s" "é" "a" "éa" "é\n\x00" "é" "a" "hi" "hi" "a"
printf "%d|%s|%s|%t|%f|%d|%s|%!|%z" "a" 1 nil 1 1 (list 1 "a" nil) (dict "a" 1) 1
printf "%[2]s %[1]s %s %[9]s %*d %" "a" "b"
printf "%[not a number at all]s %s %[]d %.[x]d %[9%*d %[" "a" "b"
printf "%[s|%s|%[1" "a"
printf "%s" 1 2.5 nil
printf "%#v %#v %#v %+v %T %T" "a" (list 1 nil) (dict "a" (splitList "," "b")) (dict "a" 1) nil .Values.huge
printf 1
round 0.5 1e21
list (typeOf (index "a" 0)) (typeOf (semver "1").Major) (toJson (unset nil "a")) (toJson (merge nil)) (toJson (merge nil (dict))) (durationRound "9000000µs")
printf "%#.0T %#| %#s" .Values.nothing 1.0 2.5
printf "%x %X %#x %.2x %.0x %b %x %x %#.3x" 1e-7 2.5 1.0 0.1 1.5 1.5 0.0 5e-324 255.0
upper 1
upper .Values.nothing
upper
upper "a" "b"
repeat 2.0 "a"
repeat (add 1 1) "a"
repeat -1 "a"
until (int (add 1 1))
ternary 1 2 "true"
hasKey .Values.nothing "a"
list (hasKey (getOrNil "x" .Values) "a") (hasKey nil "a") (.Values.nothing | keys)
hasKey (split "," "a") "_0"
set nil "a" 1
list (trunc 1 "é" | b64enc) (trunc 1 "é" | quote) (trunc 1 "é" | toJson) (b64dec "/w==" | len) (b64dec "/w==" | toYaml)
substr -1 9 "abc"
list (snakecase "HTTPServer2Go http2xx Bld4Floor3rd a-b") (kebabcase "NoHTTPS__x") (camelcase "_go_PATH__x y") (camelcase "__")
list (int "0x10") (int "010") (int "1.0") (int "1.5") (int 1.9) (int true) (int " 1") (atoi "+7") (float64 "1e2") (toDecimal 755)
list (addf 0.1 0.2) (divf 1 3) (mulf 1.1 1.1) (subf 1 0.9) (round 2.345 2) (round -2.5 0) (div -7 2) (mod -7 2) (add 9223372036854775807 1)
div 1 0
chunk -3 (list 1)
chunk -3 (list 1 2)
divf 1 0
list (seq 3) (seq 0) (seq 3 1) (seq 0 2 5) (seq 5 2 0) (seq) (untilStep 3 0 -1) (until -2)
list (keys (dict "b" 1) (dict "a" 1) | sortAlpha) (values (dict "a" 1 "b" 2) | sortAlpha) (has (add1 1) (list 2)) (uniq (list 1 1.0 1 "1"))
list (rest (list)) (concat) (concat (list)) (initial (list 1)) (slice (list) 0) (regexFindAll "x" "" -1) | toJson
slice "abc" 1
{{ $a := dict "x" (dict "p" 1) "z" 0 "f" false "n" nil }}{{ $b := dict "x" (dict "q" 2) "y" (dict) "z" 1 "f" true "n" 1 "m" nil }}{{ merge $a $b }}{{ $_ := set $b.y "shared" 1 }}{{ $a.y }}
mergeOverwrite (dict "a" 1 "b" (list 1) "c" (dict "d" 1) "e" "x" "g" 1 "h" (dict "i" 1) "j" true) (dict "a" 0 "b" (list) "c" 2 "e" nil "g" (dict "k" 1) "h" nil "j" false)
merge (dict "a" "" "b" (list) "c" (dict) "d" 1 "e" (dict "x" 1)) (dict "a" (dict "k" 1) "b" (list 1) "c" 2 "d" (dict "k" 1) "e" (list 1))
list (dig "a" "b" 0 .Values.nested) (dig "x" "y" "d" .Values.nested) (dig "none" 1 .Values.nested)
dig "zero" "b" 0 .Values.nested
list (get "a.c" .Values.nested) (get "a.x" 5 .Values.nested) (get "nothing" 5 .Values) (get "" 1) (get "Name" .Environment) (getOrNil "count.x" .Values)
get "missing" .Values
get "nothing.a" 1 .Values
get "Values" .
dict "a" (dict) | setValueAtPath "a.b" 1
dict | setValueAtPath "a.b" 1
list (required "m" 0) (required "m" false) (required "m" (list))
required "m" ""
required "m" .Values.nothing
toYaml .Values
toPrettyJson .Values
toYaml (list "a\n" " a\nb" "a \nb" "a\n\n" "\n" "\na" "a\tb" "1:30" "~" "-" "- a" "-a" "a#b" "a #b" "<<" "=" "2020-01-01" "0o7" "1_0" "@a" "a,b" "?" ":a" "---" "a\r\nb" "\ta\nb" "😀" "y" "a:" "\u00a0" "\ufeffa" "1e3" "0x" "+")
toYaml (dict (repeat 130 "k") (dict "a" 1 "b" 2) "a\nb" (list 1 2) "" 1 "a10" 1 "a2" 1 "a02" 1 "A" 1 "_" 1 "1" (list (list) (dict "a" (list (list 1)))))
toYaml (b64dec (repeat 30 "////"))
toYaml "a\nb"
fromYaml "a: [yes, 0o17, 017, 09, 1_000, 1e3, .5, ~, 0b11, 1:30, .inf, '1', !!str 1, !!float 1, !x y, !!binary aGk=, -0x1]" | printf "%#v"
fromYaml "a: 2020-01-02T03:04:05.5+01:00\nb: 2020-1-2 3:04:05\nc: 2020-13-01" | toYaml
list (fromYaml "") (fromYaml "- a") (fromYaml "a") (fromYaml "a: 1\n---\nb: [") (fromYaml "a: [\n1,\n2]") (fromYaml "a: \"x\ny\"")
fromYaml "a: &x {b: 1, d: 1}\nc: {d: 2, <<: [*x, {e: 3}]}"
fromYaml "a: *x"
fromYaml "a: b: c"
fromYaml "1: a"
fromYaml "a: {2: b}"
fromYaml "a: {true: b}"
fromYaml "a:\n- 2: b"
fromYaml "- 2: b"
fromYaml "- a: {2: b}"
fromYaml "a: {1.5: b}"
fromYaml "a: {~: b}"
fromYaml "a:\n\tb: 1"
list (fromJson "{\"a\": 1000000}") (fromJson "x") (toJson "<\u2028\b") (toRawJson "<") (toJson 1e21) (toJson (float64 "nan"))
mustFromJson "x"
list (b64dec "a") (b64dec "aGk") (b64dec "aG!k") (b64dec "aGk=x") (b64dec "aG\nk=") (b32dec "NBUQ====") (b32dec "NB") (b32dec "N===") (b32enc "hello!")
list (regexReplaceAll "a*" "baaac" "-") (regexReplaceAll "(a)(?P<n>b)" "ab" "$2§{1}x$1x$n$$") (regexSplit "" "abc" -1) (regexSplit "a" "banana" 2) (regexMatch "(" "a")
regexFind "(?=a)" "a"
{{ $v := semver "v1.2.3-a.1+b" }}{{ $v }} {{ $v.Major }} {{ $v.Minor }} {{ $v.Patch }} {{ $v.Prerelease }} {{ $v.Metadata }} {{ $v.Original }} {{ $v.IncPatch }} {{ $v.IncMinor }} {{ $v.Compare (semver "1.2.3") }} {{ semver "2" | $v.LessThan }} {{ eq $v.Major 1 }}
(semver "1").Nothing
list (semverCompare ">=1.20" "1.21.0-gke.1") (semverCompare ">=1.20-0" "1.21.0-gke.1") (semverCompare "1.2 - 1.4" "1.4.5") (semverCompare "^0.2" "0.3.0")
semverCompare "latest" "1"
list .Values.day .Values.day.Year (.Values.day.Format "Mon Jan _2") (dateInZone "15:04 MST" .Values.day "Europe/Paris") (dateModify "-1.5h" .Values.day) (unixEpoch .Values.day) (htmlDate 0) (toDate "x" "y")
list (urlParse "https://u:p@example.com:80/a%20b?q=1#f") (urlJoin (dict "scheme" "oci" "host" "h" "path" "a b"))
urlParse "mongodb://u:p@a:27017,b:27017/shop?replicaSet=rs0"
urlParse "postgres://a:5432,b/shop"
urlParse "https://a:443,b:443/"
list (urlParse "//a:b:8080") (urlParse "redis://[::1]:6379") (urlParse "tcp://a:")
decryptAES "secretkey" "30tEfhuJSVRhpG97XCuWgz2okj7L8vQ1s6V9zVUPeDQ="
buildCustomCert "aGk=" "aGk="
list (env "COLOUR") (env "UNSET_VARIABLE") (requiredEnv "COLOUR") (expandenv "$COLOUR §{COLOUR}x $UNSET_VARIABLE $ a$")
requiredEnv "EMPTY"
list (readFile "data/a.txt") (tpl (readFile "data/a.txt") .) (readFile "data/b.yaml" | fromYaml)
readFile "data/absent"
readFile "data"
list (readDir "./data/") (readDirEntries "data") (isFile "data") (isFile "data/a.txt") (isDir "data") (isDir "absent")
{{ range readDirEntries "data" }}{{ .Name }} {{ .IsDir }} {{ .Type }};{{ end }}
readDir "absent"
list (fetchSecretValue "plain") (expandSecretRefs (dict "a" (list "plain" 1)))
exec "true" (list 1)
exec "true" (splitList "," "a")
exec "true"
`;
