"""Converts Celsius to Fahrenheit, and prints each answer too. --truncate gives it a bug."""

import sys
import tkinter as tk

whole = int if "--truncate" in sys.argv else round


def convert(event=None):
    try:
        answer["text"] = f"{whole(float(celsius.get()) * 9 / 5 + 32)} F"
    except ValueError:
        answer["text"] = "not a number"
    celsius.select_range(0, "end")
    window.update_idletasks()
    print(answer["text"], flush=True)


window = tk.Tk()
window.title("Thermometer")
window.geometry("320x200+40+40")
window.option_add("*Font", "Helvetica 18")
tk.Label(text="Degrees Celsius").place(x=20, y=10)
celsius = tk.Entry()
celsius.place(x=20, y=45, width=280, height=40)
celsius.bind("<Return>", convert)
tk.Button(text="Convert", command=convert).place(x=20, y=95, width=280, height=40)
answer = tk.Label(foreground="navy")
answer.place(x=20, y=150)
celsius.wait_visibility()
celsius.focus_force()
window.update()
print("ready", flush=True)
window.mainloop()
