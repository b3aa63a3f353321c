# Turns PTX into C, with one macro of instructions.h for each instruction:
#   @%p1 mul.lo.s64 %rd3, %rd1, 8;    becomes    if (p1) mul_lo(s64, rd3, rd1, 8LL);
# It takes one statement to a line, as compilers write them. What it does not know fails to compile.

function isType(word) { return word ~ /^([busf](8|16|32|64)|pred)$/ }

function operand(text, plus) {
  if ((plus = index(text, "+")) > 0) return "(" operand(substr(text, 1, plus - 1)) " + " substr(text, plus + 1) ")"
  if (text ~ /^0[dD]/) return "asF64(0x" substr(text, 3) "ULL)"
  if (text ~ /^0[fF]/) return "asF32(0x" substr(text, 3) "U)"
  if (text ~ /^-?[0-9]/) return "(s64)" text "ULL"
  sub(/^%/, "", text)
  sub(/\./, "_", text)
  return text
}

# Reads a declaration such as ".param .align 8 .b8 name[992]" into name, bytes and alignment.
function variable(parts, count) {
  count = split($NF, parts, /[][]/)
  name = parts[1]
  alignment = substr($(NF - 1), 3) / 8
  bytes = alignment * (count > 1 ? parts[2] : 1)
  if ($2 == ".align") alignment = $3
}

BEGIN { print "#include \"instructions.h\"" }

{
  sub(/\/\/.*/, "")
  gsub(/[;,()]/, " ")
}

NF == 0 || $1 ~ /^\.(version|target|address_size|pragma|maxntid)$/ { next }

$1 == ".entry" || $2 == ".entry" {
  entry = $NF
  parameters = ""
  count = end = barriers = 0
  print "static void run_" entry "(const Launch *launch, const Lane *lane) {"
  next
}

$1 == ".param" {
  variable()
  end = int((end + alignment - 1) / alignment) * alignment
  print "const u64 " name " = (u64)launch->arguments + " end ";"
  parameters = parameters "{" end ", " bytes "}, "
  end += bytes
  count++
  next
}

$1 == ".shared" {
  variable()
  print "static __thread _Alignas(" alignment ") char bytes_" name "[" bytes "];"
  print "const u64 " name " = (u64)bytes_" name ";"
  next
}

# A register holds rubbish until it is written.
$1 == ".reg" {
  split($3, parts, /[%<>]/)
  for (n = 0; n < parts[3] + 0; n++) print substr($2, 2) " " parts[2] n " = 77;"
  next
}

$1 == "{" { next }

$1 == "}" {
  print "}"
  print "const Entry entry_" entry " = {run_" entry ", " barriers ", " count ", (const Parameter[]){" parameters "{0}}};"
  next
}

$1 ~ /:$/ {
  print $1 ";"
  next
}

{
  gsub(/[][{}]/, " ")
  first = 1
  guard = macro = arguments = ""
  if ($1 ~ /^@/) {
    guard = $(first++)
    gsub(/[@%]/, "", guard)
    guard = "if (" guard ") "
  }
  words = split($first, parts, ".")
  for (n = 1; n <= words; n++) {
    if (isType(parts[n])) arguments = arguments ", " parts[n]
    else macro = macro "_" parts[n]
  }
  for (n = first + 1; n <= NF; n++) arguments = arguments ", " operand($n)
  if (macro == "_bar_sync") barriers = 1
  print guard substr(macro, 2) "(" substr(arguments, 3) ");"
}
