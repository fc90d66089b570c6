# Drives a Tk window with the keyboard and the mouse. The variant #rounding gives the program a
# bug, so its result has a screenshot of the wrong answer.

mkfifo answers
"$TK_PYTHON" "$TESTDIR/thermometer.py" "$@" >answers &
trap 'kill $!' EXIT
exec 3<answers
read -r ready <&3
window=$(xdotool search --onlyvisible --name '^Thermometer$')

press_return() { xdotool key Return; }
click_convert() { xdotool mousemove --window "$window" 160 115 click 1; }

# converts TEXT ACTION ANSWER
converts() {
    xdotool type -- "$1"
    "$2"
    read -r answer <&3
    assert_equal "$answer" "$3"
}

subtest 'Return converts' converts 100 press_return '212 F'
subtest 'the button converts' converts -40 click_convert '-40 F'
subtest 'rounds to the nearest degree' converts 37 press_return '99 F'
subtest 'refuses words' converts warm press_return 'not a number'
