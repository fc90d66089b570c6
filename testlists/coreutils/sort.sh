# What this prints must equal sort.gold.
printf '%s\n' 'pear 10' 'fig 9' 'apple 10' 'lime 100' > fruit

echo 'by name:'
sort fruit
echo 'by number, then name:'
sort -k2,2n -k1,1 fruit
